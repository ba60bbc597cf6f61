-- The first row whose lens is missing or not finite, if there is one.
-- Reads: rows (ductda_row, the lens)
-- Produces: ductda_row
-- Version: 1
SELECT ductda_row
FROM {{ rows }} AS given
WHERE {{ lens }} IS NULL OR isnan({{ lens }} - {{ lens }})
ORDER BY ductda_row
LIMIT 1
