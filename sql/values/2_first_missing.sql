-- The first row whose value is no number.
-- Reads: rows (value, ...)
-- Produces: the columns of rows
-- Version: 1
SELECT *
FROM {{ rows }} AS picked
WHERE isnan(value)
ORDER BY {{ sort_key }}
LIMIT 1
