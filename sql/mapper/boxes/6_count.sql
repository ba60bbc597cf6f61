-- How many pairs of rows it takes to settle the doubtful boxes.
-- Reads: doubtful (pairs)
-- Produces: pairs
-- Version: 1
SELECT coalesce(sum(CAST(pairs AS DOUBLE)), 0) AS pairs
FROM {{ doubtful }} AS doubtful
