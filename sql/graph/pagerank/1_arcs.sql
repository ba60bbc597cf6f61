-- The arcs in the order of their ends, in which the sums of a round stay in the cache.
-- Reads: arcs (src, dst, perhaps value)
-- Produces: the same columns
-- Version: 1
SELECT *
FROM {{ arcs }} AS arcs
ORDER BY dst
