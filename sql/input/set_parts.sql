-- Cuts the sets into parts of `size` consecutive rows, to be packed one at a time.
-- Reads: rows (ductda_row, ...)
-- Produces: the columns of rows, part
-- Version: 1
SELECT
    *,
    {{ quotient("ductda_row", size) }} AS part
FROM {{ rows }} AS sets
