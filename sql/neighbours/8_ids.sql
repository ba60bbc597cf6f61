-- The neighbours in the user's ids. With two tables, those of the second are numbered from `split`.
-- Reads: found (vertex, neighbour, position, distance), the vertices of the first and second table
-- Produces: the group if any, id, neighbour, rank, distance
-- Version: 1
WITH numbered AS (
    SELECT
        vertex,
        neighbour - {{ split }} AS neighbour,
        position,
        distance
    FROM {{ found }} AS found
)

SELECT
    {{ group_of(first, "vertex") }}
    {{ id_of(first, "vertex") }} AS id,
    {{ id_of(second, "neighbour") }} AS neighbour,
    numbered.position AS rank,
    numbered.distance
FROM numbered
{{ id_joins(first, ["vertex"]) }}
{{ id_joins(second, ["neighbour"]) }}
