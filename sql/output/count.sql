-- How many rows a relation has.
-- Reads: rows
-- Produces: total
-- Version: 1
SELECT count(*) AS total
FROM {{ rows }} AS counted
