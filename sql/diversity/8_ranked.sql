-- The result in the order of its ranks.
-- Reads: rows (rank, ...)
-- Produces: the columns of rows
-- Version: 1
SELECT *
FROM {{ rows }} AS chosen
ORDER BY rank
