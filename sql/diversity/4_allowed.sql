-- The rows that some quota allows.
-- Reads: memberships (vertex, quota)
-- Produces: vertex
-- Version: 1
SELECT DISTINCT vertex
FROM {{ memberships }} AS held
WHERE quota > 0
