-- The rows of the first table, which are numbered below `split`, or those of the second.
-- Reads: rows (vertex, ...)
-- Produces: the same columns
-- Version: 1
SELECT *
FROM {{ rows }} AS both_sides
WHERE vertex {{ ">=" if second else "<" }} {{ split }}
