-- The edges in the user's ids.
-- Reads: edges (v0, v1, filtration), vertices
-- Produces: the group if any, src < dst, distance
-- Version: 1
SELECT
    {{ group_of(vertices, "v0") }}
    {{ id_of(vertices, "v0") }} AS src,
    {{ id_of(vertices, "v1") }} AS dst,
    numbered.filtration AS distance
FROM {{ edges }} AS numbered
{{ id_joins(vertices, ["v0", "v1"]) }}
