-- The rows whose numbers lie in a range, so that their nearest landmarks take bounded room.
-- Reads: rows (vertex, ...)
-- Produces: the same columns
-- Version: 1
SELECT *
FROM {{ rows }} AS numbered
WHERE vertex >= {{ first }} AND vertex < {{ past }}
