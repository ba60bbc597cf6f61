-- The earliest id that a group has more than once, with its first and its last row.
-- Reads: rows
-- Produces: id, first_row, last_row
-- Version: 1
SELECT
    id,
    min(ductda_row) AS first_row,
    max(ductda_row) AS last_row
FROM {{ rows }} AS keyed
GROUP BY {{ keys | join(", ") }}
HAVING count(*) > 1
ORDER BY first_row
LIMIT 1
