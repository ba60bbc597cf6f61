-- The sources for a kernel, in an order that fixes the rounding of its sums.
-- Reads: sources (vertex, scale)
-- Produces: vertex, scale
-- Version: 1
SELECT
    vertex,
    scale
FROM {{ sources }} AS sources
ORDER BY vertex
