-- The two commonest lengths of a column's lists, each with its first row.
-- Reads: rows
-- Produces: items, ductda_row
-- Version: 1
SELECT
    items,
    min(measured.ductda_row) AS ductda_row
FROM {{ rows }} AS measured
GROUP BY items
ORDER BY count(*) DESC, min(measured.ductda_row) ASC
LIMIT 2
