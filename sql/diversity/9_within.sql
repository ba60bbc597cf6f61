-- The edges that are no longer than a given length.
-- Reads: edges (v0, v1, filtration)
-- Produces: v0 < v1, filtration
-- Version: 1
SELECT *
FROM {{ edges }} AS edges
WHERE filtration <= {{ eps }}
