-- The first row whose set could not be packed.
-- Reads: rows (ductda_row, is_faulty)
-- Produces: ductda_row; no row if all are sound
-- Version: 1
SELECT ductda_row
FROM {{ rows }} AS packed
WHERE is_faulty = 1
ORDER BY ductda_row
LIMIT 1
