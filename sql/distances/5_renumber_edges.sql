-- The edges between the vertices' new numbers.
-- Reads: edges (v0, v1, filtration), places (place, vertex)
-- Produces: v0 < v1, filtration
-- Joins: as written
-- Version: 1
SELECT
    least(one.place, other.place) AS v0,
    greatest(one.place, other.place) AS v1,
    edges.filtration
FROM {{ edges }} AS edges
INNER JOIN {{ places }} AS one ON edges.v0 = one.vertex
INNER JOIN {{ places }} AS other ON edges.v1 = other.vertex
