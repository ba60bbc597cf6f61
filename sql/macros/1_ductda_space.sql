-- The points in the form that the metric reads: as given, as unit vectors, or as the numbers of
-- their items, the rarest first.
-- Produces: vertex, grp, id, xs
-- Macro: ductda_space(source, eps, id_column, coordinates, metric, group_column)
-- Version: 3
-- The linter cannot see into the phases, nor which of the tables the last line reads.
-- noqa: disable=ST03,PRS,references.qualification,structure.using,AL04
{% set keys = ["vertex", "grp", "id"] %}
{% set vectors = metric_named("").choices[0] %}
{% set flags = "['0', '1', '0.', '1.', '0.0', '1.0', 'false', 'true']" %}
WITH ductda_checked AS NOT MATERIALIZED (
    FROM ductda_points(source, eps, id_column, coordinates, metric, group_column)
),

ductda_given AS NOT MATERIALIZED (
    SELECT
        {{ keys | join(", ") }},
        xs
    FROM ductda_checked
),

split_sets AS MATERIALIZED (
    SELECT
        {{ keys | join(", ") }},
        set_form,
        CASE set_form
            WHEN 'flag' THEN cells
            WHEN 'bits' THEN string_split(cells[1], '')
            ELSE {{ written_items("cells[1]") }}
        END AS parts,
        list_has_all({{ flags }}, list_transform(list_distinct(parts), lambda part: lower(part))) AS is_binary,
        list_unique(parts) < len(parts) AS has_repeats
    FROM ductda_checked
),

-- Flags are told from items as in ductda/io/sets.py.
set_rule AS (
    SELECT
        mode(len(parts)) AS usual_length,
        min(len(parts)) = max(len(parts)) AS are_even,
        bool_and(is_binary) AND max(len(parts)) > 0 AS are_binary,
        min(set_form) IN ('flag', 'bits', 'booleans')
        OR (min(set_form) = 'numbers' AND are_binary AND bool_or(has_repeats)) AS are_flags
    FROM split_sets
),

set_items AS MATERIALIZED (
    SELECT DISTINCT
        vertex,
        unnest(CASE
            WHEN parts IS NULL OR list_count(parts) < len(parts)
                THEN error('the set of the point ' || id || ' is missing, or has a missing item')
            WHEN are_flags AND NOT (is_binary AND len(parts) = usual_length)
                THEN error('the point ' || id || ' is not a row of ' || usual_length || ' flags, each 0 or 1')
            WHEN are_flags
                THEN CAST(list_filter(range(1, len(parts) + 1), lambda i: lower(parts[i]) IN ('1', '1.', '1.0', 'true')) AS VARCHAR[])
            WHEN are_binary THEN error('the lists could be flags or items; give flags as booleans')
            WHEN set_form <> 'numbers' THEN parts
            WHEN
                (has_repeats AND (are_even OR len(list_filter(parts, lambda part: part IN ('0', '0.0'))) > 1))
                OR NOT list_bool_and(list_transform(parts, lambda part: part SIMILAR TO '0(\.0)?|-?[1-9](\d*|\d{0,14}\.0)'))
                THEN error('the point ' || id || ' is not a list of distinct whole numbers, and may be flags or counts')
            ELSE list_transform(parts, lambda part: replace(part, '.0', ''))
        END) AS item
    FROM split_sets
    CROSS JOIN set_rule
),

numbered_sets AS (
    SELECT
        {{ keys | join(", ") }},
        coalesce(xs, []) AS xs
    FROM split_sets
    LEFT JOIN (
        SELECT
            vertex,
            list_sort(list(rarity)) AS xs
        FROM set_items
        INNER JOIN (
            SELECT item, row_number() OVER (ORDER BY count(*), item) AS rarity FROM set_items GROUP BY item
        ) AS rarities USING (item)
        GROUP BY vertex
    ) AS filled USING (vertex)
),

on_globe AS (
    SELECT
        {{ keys | join(", ") }},
        [x1, x2, x3] AS xs
    FROM (
{{ phase("space/7_globe", points="(SELECT *, xs[1] AS x1, xs[2] AS x2 FROM ductda_given)", keys=keys) }}
    ) AS placed
),

{% for name, rows in [("scaled", "ductda_given"), ("directions", "scaled"), ("shifted", "ductda_given"), ("centred", "shifted")] %}
{% set is_second = rows != "ductda_given" %}
{% set centred = phase("space/7_centre", points=rows, keys=keys, metric=vectors, mean=is_second) %}
{% set points = "(\n" ~ centred ~ "\n)" if loop.index > 2 else rows %}
{% set sized = phase("space/7_sizes", points=points, metric=vectors, euclidean=is_second) %}
{{ name }} AS (
{{ phase("space/8_divide", points="(\n" ~ sized ~ "\n)", keys=keys, metric=vectors) }}
){{ "" if loop.last else "," }}

{% endfor %}
FROM query_table(CASE
    WHEN metric = 'haversine' THEN 'on_globe'
    WHEN metric IN ('cosine', 'angular') THEN 'directions'
    WHEN metric = 'correlation' THEN 'centred'
    WHEN metric = 'jaccard' THEN 'numbered_sets'
    ELSE 'ductda_given'
END)
