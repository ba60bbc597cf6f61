-- Some columns of all rows, for a kernel.
-- Reads: rows
-- Produces: the `columns`
-- Version: 1
SELECT {{ columns | join(", ") }}
FROM {{ rows }} AS given
