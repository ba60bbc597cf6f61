-- The points in the form that the metric reads: as given, or as unit vectors.
-- Produces: vertex, grp, id, xs
-- Macro: ductda_space(source, eps, id_column, coordinates, metric, group_column)
-- Version: 1
-- The linter cannot see into the phases, nor which of the tables the last line reads.
-- noqa: disable=ST03
{% set keys = ["vertex", "grp", "id"] %}
{% set vectors = metric_named("").choices[0] %}
WITH ductda_given AS NOT MATERIALIZED (
    SELECT
        {{ keys | join(", ") }},
        xs
    FROM ductda_points(source, eps, id_column, coordinates, metric, group_column)
),

on_globe AS (
    SELECT
        {{ keys | join(", ") }},
        [x1, x2, x3] AS xs
    FROM (
{{ phase("space/7_globe", points="(SELECT *, xs[1] AS x1, xs[2] AS x2 FROM ductda_given)", keys=keys) }}
    ) AS placed
),

{% for name, points in [("scaled", "ductda_given"), ("directions", "scaled")] %}
{% set sized = phase("space/7_sizes", points=points, metric=vectors, euclidean=loop.last) %}
{{ name }} AS (
{{ phase("space/8_divide", points="(\n" ~ sized ~ "\n)", keys=keys, metric=vectors) }}
){{ "" if loop.last else "," }}

{% endfor %}
FROM query_table(CASE
    WHEN metric = 'haversine' THEN 'on_globe'
    WHEN metric IN ('cosine', 'angular') THEN 'directions'
    ELSE 'ductda_given'
END)
