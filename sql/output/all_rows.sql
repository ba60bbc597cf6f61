-- A relation as it is.
-- Reads: rows
-- Version: 1
SELECT *
FROM {{ rows }} AS copied
