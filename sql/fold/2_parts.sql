-- Cuts numbered rows into parts of consecutive rows.
-- Reads: rows (the number column, and others)
-- Produces: part, and the columns of rows
-- Version: 1
SELECT
    {{ quotient(number_column, part_size) }} AS part,
    *
FROM {{ rows }} AS numbered
