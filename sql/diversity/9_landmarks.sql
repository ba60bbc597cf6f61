-- The landmarks in the user's ids.
-- Reads: numbered (vertex, rank, distance), vertices
-- Produces: the group if any, rank, id, distance
-- Version: 1
SELECT
    {{ group_of(vertices, "vertex") }}
    numbered.rank,
    {{ id_of(vertices, "vertex") }} AS id,
    numbered.distance
FROM {{ numbered }} AS numbered
{{ id_joins(vertices, ["vertex"]) }}
