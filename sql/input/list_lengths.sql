-- The two commonest lengths of a column's lists, each with its first row.
-- Reads: rows
-- Produces: items, first_row
-- Version: 1
SELECT
    items,
    min(ductda_row) AS first_row
FROM {{ rows }} AS measured
GROUP BY items
ORDER BY count(*) DESC, first_row ASC
LIMIT 2
