-- The edges between two tables, each end in the ids of its own table.
-- Reads: edges (v0 of the first table, v1 of the second, filtration), the vertices of both sides
-- Produces: the group if any, src, dst, distance
-- Version: 1
{% set first, second = vertices.sides %}
WITH numbered AS (
    SELECT
        v0,
        v1 - {{ first.count }} AS v1,
        filtration
    FROM {{ edges }} AS edges
)

SELECT
    {{ group_of(first, "v0") }}
    {{ id_of(first, "v0") }} AS src,
    {{ id_of(second, "v1") }} AS dst,
    numbered.filtration AS distance
FROM numbered
{{ id_joins(first, ["v0"]) }}
{{ id_joins(second, ["v1"]) }}
