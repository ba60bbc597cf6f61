-- For each sampled point in turn, the nearest distinct points (places), its own first.
-- Reads: found (vertex, neighbour, position, distance), places (vertex, copies)
-- Produces: vertex, neighbour, copies (of the neighbour), distance
-- Version: 1
SELECT
    found.vertex,
    found.neighbour,
    places.copies,
    found.distance
FROM {{ found }} AS found
INNER JOIN {{ places }} AS places ON found.neighbour = places.vertex
ORDER BY found.vertex, found.position
