-- The k nearest other points of each point, in its group.
--
-- The points are cut into slabs along one axis, these into strips along a second, and these into
-- boxes along a third. A point's own box gives a radius that holds k neighbours, and only boxes
-- within that radius are searched. The search goes by a rough distance, which is quick but may
-- differ in the last digits; the exact one then ranks every point that may be among the k.
-- Produces: the group if any, id, neighbour, rank (from 0; ties by id), distance
-- Macro: nearest_neighbours(source, k := 15, id_column := NULL, coordinates := NULL, metric := NULL, group_column := NULL)
-- Version: 3
-- The linter cannot see which table the last line reads.
-- noqa: disable=ST03,PRS,references.qualification,references.consistent,structure.using
{% set count = "CAST(greatest(k, 1) AS BIGINT)" %}
{% set box_size = "greatest(2 * " ~ count ~ ", 16)" %}
{% set rough_distance %}
{{ distance(metric_named("metric", among=["manhattan", "chebyshev"], otherwise="list_distance(a.xs, b.xs)")) }}
{% endset %}
{# Keeps the rows whose box `b` comes within the radius of the box or point `a`. With a WHERE,
   DuckDB would expect few rows, and hold these many in a hash table. #}
{% macro if_in_reach(value, low, high) %}
{% set gaps = [] %}
{% for axis in "123" %}
{% set _ = gaps.append("greatest(b.low{0} - a.{2}{0}, a.{1}{0} - b.high{0}, 0)".format(axis, low, high)) %}
{% endfor %}
unnest(if(if(
    metric = 'chebyshev',
    greatest({{ gaps | join(", ") }}),
    sqrt({% for gap in gaps %}{{ gap }} * {{ gap }}{{ "" if loop.last else " + " }}{% endfor %})
) <= a.radius, [{{ value }}], []))
{% endmacro %}
{% macro bounds(low, high) %}
{% for axis in "123" %}
min({{ low }}{{ axis }}) AS low{{ axis }}, max({{ high }}{{ axis }}) AS high{{ axis }}{{ "" if loop.last else "," }}
{% endfor %}
{% endmacro %}
{% macro candidates(queries) %}
    SELECT
        a.vertex,
        b.vertex AS neighbour,
        a.radius,
        {{ rough_distance }} AS rough
    FROM (
        SELECT
            a.vertex,
            a.xs,
            a.radius,
            {{ if_in_reach("b.box", "x", "x") }} AS box
        FROM {{ queries }} AS a
        INNER JOIN near_boxes AS b ON a.box = b.home
    ) AS a
    INNER JOIN targets AS b ON a.box = b.box
{% endmacro %}
WITH ductda_read AS MATERIALIZED (
    FROM ductda_space(source, 0, id_column, coordinates, metric, group_column)
    WHERE if(k >= 1 AND k = floor(k), TRUE, error('k must be a whole number, 1 or more'))
),

widest AS (
    SELECT
        list(axis ORDER BY extent DESC, axis ASC) AS axes,
        count(*) FILTER (extent > 0) = 2 AS is_flat
    FROM (
        SELECT
            axis,
            max(value) - min(value) AS extent
        FROM (SELECT generate_subscripts(xs, 1) AS axis, unnest(xs) AS value FROM ductda_read) AS cells
        GROUP BY axis
    ) AS extents
),

in_slabs AS (
    SELECT
        *,
        greatest(count(*) OVER (PARTITION BY grp) // {{ box_size }}, 1) AS boxes,
        CAST(floor(if(is_flat, sqrt(boxes), cbrt(boxes))) AS BIGINT) AS slabs,
        (row_number() OVER (PARTITION BY grp ORDER BY x1, x2, x3) - 1) * slabs
        // count(*) OVER (PARTITION BY grp) AS slab
    FROM (
        SELECT
            vertex,
            grp,
            is_flat,
            xs[axes[1]] AS x1,
            coalesce(xs[axes[2]], 0) AS x2,
            coalesce(xs[axes[3]], 0) AS x3
        FROM ductda_read
        CROSS JOIN widest
    ) AS projected
),

in_strips AS (
    SELECT
        *,
        (row_number() OVER (PARTITION BY grp, slab ORDER BY x2, x1, x3) - 1) * slabs
        // count(*) OVER (PARTITION BY grp, slab) AS strip
    FROM in_slabs
),

in_boxes AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY grp, slab, strip) AS size,
        (row_number() OVER (PARTITION BY grp, slab, strip ORDER BY x3, x2, x1) - 1)
        * greatest(size // {{ box_size }}, 1) // size AS part
    FROM in_strips
),

boxed AS MATERIALIZED (
    SELECT
        ductda_read.*,
        in_boxes.* EXCLUDE (vertex, grp),
        min(vertex) OVER (PARTITION BY in_boxes.grp, slab, strip, part) AS box
    FROM in_boxes
    INNER JOIN ductda_read USING (vertex)
),

-- Of many copies of one point, only the first few can be anyone's neighbours.
targets AS MATERIALIZED (
    FROM boxed
    QUALIFY row_number() OVER (PARTITION BY grp, xs ORDER BY id) <= {{ count }} + 1
),

queries AS MATERIALIZED (
    SELECT
        boxed.*,
        {{ with_margin("kth") }} AS radius
    FROM boxed
    INNER JOIN (
        SELECT
            a.vertex,
            -- The point itself is the first.
            min({{ rough_distance }}, {{ count }} + 1)[{{ count }} + 1] AS kth
        FROM boxed AS a
        INNER JOIN boxed AS b ON a.box = b.box
        GROUP BY a.vertex
    ) AS at_home USING (vertex)
),

homes AS (
    SELECT grp, box AS home, max(radius) AS radius, {{ bounds("x", "x") }} FROM queries GROUP BY ALL
),

box_bounds AS MATERIALIZED (
    SELECT grp, slab, strip, box, {{ bounds("x", "x") }} FROM targets GROUP BY ALL
),

near_slabs AS MATERIALIZED (
    SELECT a.*, {{ if_in_reach("b.slab", "low", "high") }} AS slab
    FROM homes AS a
    INNER JOIN (SELECT grp, slab, {{ bounds("low", "high") }} FROM box_bounds GROUP BY ALL) AS b USING (grp)
),

near_strips AS MATERIALIZED (
    SELECT a.*, {{ if_in_reach("b.strip", "low", "high") }} AS strip
    FROM near_slabs AS a
    INNER JOIN (SELECT grp, slab, strip, {{ bounds("low", "high") }} FROM box_bounds GROUP BY ALL) AS b USING (grp, slab)
),

near_boxes AS MATERIALIZED (
    SELECT b.*, {{ if_in_reach("a.home", "low", "high") }} AS home
    FROM near_strips AS a
    INNER JOIN box_bounds AS b USING (grp, slab, strip)
),

-- One more than k, which shows whether the last of the k is in doubt.
shortlists AS MATERIALIZED (
    SELECT
        vertex,
        min_by(neighbour, rough, {{ count }} + 1) AS nearest,
        min(rough, {{ count }} + 1) AS lengths,
        {{ with_margin("lengths[" ~ count ~ "]") }} AS reach,
        coalesce(lengths[{{ count }} + 1] <= reach, FALSE) AS is_tied
    FROM (
{{ candidates("queries") }}
    ) AS seen
    WHERE vertex <> neighbour AND rough <= radius
    GROUP BY vertex
),

tied AS (
    SELECT queries.* REPLACE (unnest(if(is_tied, [shortlists.reach], [])) AS radius)
    FROM queries
    INNER JOIN shortlists USING (vertex)
),

contenders AS (
    SELECT
        vertex,
        unnest(nearest[:{{ count }}]) AS neighbour
    FROM shortlists
    WHERE NOT is_tied
    UNION ALL
    SELECT
        vertex,
        neighbour
    FROM (
{{ candidates("tied") }}
    ) AS seen
    WHERE vertex <> neighbour AND rough <= radius
),

measured AS (
    SELECT
        a.grp,
        a.vertex,
        a.id,
        b.id AS neighbour,
        {{ distance(metric_named(metric_argument())) | indent(8) }} AS distance
    FROM contenders
    INNER JOIN ductda_read AS a ON contenders.vertex = a.vertex
    INNER JOIN ductda_read AS b ON contenders.neighbour = b.vertex
),

-- No box bounds the distance between sets, so every pair is measured.
measured_sets AS (
    SELECT
        grp,
        vertex,
        id,
        unnest(nearest, recursive := TRUE) -- noqa: AL03
    FROM (
        SELECT
            a.grp,
            a.vertex,
            a.id,
            min({'distance': {{ set_distance() }}, 'neighbour': b.id}, {{ count }}) AS nearest
        FROM ductda_read AS a
        INNER JOIN ductda_read AS b ON a.grp = b.grp AND a.vertex <> b.vertex
        GROUP BY ALL
    ) AS best
),

ranked AS (
    SELECT
        *,
        CAST(row_number() OVER (PARTITION BY vertex ORDER BY distance, neighbour) - 1 AS INT) AS rank
    FROM {{ by_metric("measured_sets", "measured") }}
    QUALIFY rank < {{ count }}
)

{{ with_group_first("ranked", ["id", "neighbour", "rank", "distance"]) }}
