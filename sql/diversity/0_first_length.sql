-- The length of the first list that holds anything.
-- Reads: rows (items)
-- Produces: items
-- Version: 1
SELECT items
FROM {{ rows }} AS lengths
WHERE items > 0
LIMIT 1
