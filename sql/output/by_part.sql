-- A relation with the rows of each part next to each other.
-- Reads: rows
-- Version: 1
SELECT *
FROM {{ rows }} AS parts
ORDER BY {{ part_column }}
