-- Every pair of points of one group that are at most eps apart, among those that ductda_space has
-- read. The files of sql/rips find the pairs. With more than three coordinates they see only the
-- best few, and the full distance then decides. 5_pairs runs without its OFFSET 0 (fenced=false),
-- because a shell warns about any OFFSET.
-- Produces: v0, v1, grp, src < dst (the ids of v0 and v1, in either order), distance
-- Macro: ductda_pairs(read_points, eps, metric, group_column)
-- Version: 2
-- The linter cannot see into the phases.
-- noqa: disable=ST03,PRS,references.qualification,AL04
{% set eps, name, most_axes = eps_argument(), metric_argument(), 16 %}
{# How far apart two points within eps can be on one coordinate, as in `Metric.axis_reach`. #}
{% set reach %}
(CASE
    WHEN metric IN ('cosine', 'correlation') THEN sqrt(2 * least(abs({{ eps }}), 2)) + 1e-30
    WHEN metric = 'angular' THEN 2 * sin(least(abs({{ eps }}), pi()) / 2) + 1e-30
    WHEN metric = 'haversine' THEN 2 * sin(least(abs({{ eps }}) / {{ radius }}, pi()) / 2) + 1e-30
    ELSE {{ eps }}
END)
{%- endset %}
{% macro pairs_in_grid(points, columns, measure, at_most) %}
    WITH cells AS MATERIALIZED (
        -- Each group's grid is shifted by its own amount, so that groups seldom meet.
        SELECT * REPLACE ((cell + (CAST(hash(grp) >> 1 AS BIGINT) & {{ grid.mask }})) & {{ grid.mask }} AS cell)
        FROM (
{{ phase("rips/3_cells", vertices=points, columns=columns + ["grp"], axes=grid.axes, width="width") }}
        ) AS placed
    ),

    emitted AS (
{{ phase("rips/4_grid_keys", cells="cells", steps=grid.steps, mask=grid.mask) }}
    )

    FROM (
{{ phase("rips/5_pairs", grid_keys="emitted", cells="cells", metric=measure, fenced=false, eps=at_most) }}
    ) AS paired
{% endmacro %}
WITH gridded AS NOT MATERIALIZED (
    SELECT
        *,
        -- Any width from a little over the reach is right. At 0, one with many bits spreads the points.
        if({{ reach }} > 0, greatest({{ reach }} * {{ widening }}, 1e-300), 1e-30) AS width
    FROM read_points
),

narrow AS (
    SELECT
        *,
        xs[1] AS x1,
        coalesce(xs[2], 0) AS x2,
        coalesce(xs[3], 0) AS x3
    FROM gridded
    WHERE len(xs) <= 3
),

narrow_pairs AS (
{{ pairs_in_grid("narrow", ["x1", "x2", "x3"], metric_named(name, 3), eps) }}
),

wide AS MATERIALIZED (
    FROM gridded
    WHERE len(xs) > 3
),

sampled AS (
    SELECT
        generate_subscripts(xs, 1) AS axis,
        unnest(xs) AS value
    FROM (FROM wide ORDER BY hash(vertex) LIMIT 2000) AS drawn
),

best_axes AS (
    SELECT list(axis ORDER BY non_dispersion, axis) AS axes
    FROM (
{{ phase("rips/1_dispersion", coordinates="sampled", eps=reach) }}
    ) AS spread
),

projected AS (
    SELECT
        {% for axis in range(1, most_axes + 1) %}
        coalesce(xs[axes[{{ axis }}]], 0) AS x{{ axis }},
        {% endfor %}
        wide.* EXCLUDE (xs),
        list_select(xs, axes[:{{ most_axes }}]) AS best_xs
    FROM wide
    CROSS JOIN best_axes
),

-- No metric but chebyshev joins points that are more than the reach apart in a straight line.
near_pairs AS (
{% set bound = metric_named("metric", most_axes, ["chebyshev"], otherwise="list_distance(a.best_xs, b.best_xs)") %}
{{ pairs_in_grid("projected", bound.choices[0].columns + ["best_xs"], bound, with_margin(reach)) }}
),

wide_pairs AS MATERIALIZED (
    SELECT
        near_pairs.v0,
        near_pairs.v1,
        {{ distance(metric_named(name)) | indent(8) }} AS filtration
    FROM near_pairs
    INNER JOIN wide AS a ON near_pairs.v0 = a.vertex
    INNER JOIN wide AS b ON near_pairs.v1 = b.vertex
    WHERE {{ name }} = 'chebyshev' OR list_distance(a.xs, b.xs) <= {{ with_margin(reach) }}
),

coordinate_pairs AS (
    FROM narrow_pairs
    UNION ALL
    FROM wide_pairs
    WHERE filtration <= {{ eps }}
),

-- A set within eps of another has at most that share of its items to itself, so the rarest item
-- that they share is among the first few of each. Sets that need share nothing meet under 0.
rarest AS MATERIALIZED (
    SELECT
        vertex,
        grp,
        unnest(if(
            {{ eps }} >= 1 OR len(xs) = 0, [0], xs[:1 + CAST(floor(least({{ eps }}, 1) * len(xs) + 1e-6) AS BIGINT)]
        )) AS item
    FROM read_points
),

set_pairs AS (
    SELECT
        v0,
        v1,
        {{ set_distance() }} AS filtration
    FROM (
        SELECT DISTINCT
            a.vertex AS v0,
            b.vertex AS v1
        FROM rarest AS a
        INNER JOIN rarest AS b ON a.grp = b.grp AND a.item = b.item AND a.vertex < b.vertex
    ) AS met
    INNER JOIN read_points AS a ON v0 = a.vertex
    INNER JOIN read_points AS b ON v1 = b.vertex
    WHERE filtration <= {{ eps }}
)

SELECT
    pairs.v0,
    pairs.v1,
    a.grp,
    least(a.id, b.id) AS src,
    greatest(a.id, b.id) AS dst,
    pairs.filtration AS distance
FROM {{ by_metric("set_pairs", "coordinate_pairs") }} AS pairs
-- With inner joins, DuckDB might first pair all the points of a group.
LEFT JOIN read_points AS a ON pairs.v0 = a.vertex
LEFT JOIN read_points AS b ON pairs.v1 = b.vertex
WHERE group_column IS NULL OR a.grp = b.grp
