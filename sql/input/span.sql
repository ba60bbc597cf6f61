-- Some consecutive rows of a source. The limit lets the scan stop early.
-- Reads: rows
-- Version: 1
SELECT *
FROM {{ rows }} AS spanned
WHERE ductda_row BETWEEN {{ first }} AND {{ first + size - 1 }}
LIMIT {{ size }}
