-- A copy of a point needs one edge, to its original.
-- Reads: radii (vertex, original)
-- Produces: v0 < v1, filtration
-- Version: 1
SELECT
    least(vertex, original) AS v0,
    greatest(vertex, original) AS v1,
    0e0 AS filtration
FROM {{ radii }} AS radii
WHERE vertex <> original
