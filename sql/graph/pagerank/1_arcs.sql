-- The arcs sorted by their target, so that the sums of a round stay in the processor's cache.
-- Reads: arcs (src, dst, perhaps value)
-- Produces: the same columns
-- Version: 1
SELECT *
FROM {{ arcs }} AS arcs
ORDER BY dst
