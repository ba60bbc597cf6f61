-- How many vertices the sources reach in all, and how far the farthest is.
-- Reads: rows (distance)
-- Produces: reached, farthest
-- Version: 1
SELECT
    count(*) AS reached,
    max(distance) AS farthest
FROM {{ rows }} AS result
WHERE distance < CAST('inf' AS DOUBLE)
