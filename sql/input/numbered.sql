-- A relation with its rows numbered in the order of its scan. DuckDB only.
-- Reads: rows
-- Produces: ductda_row, and the relation's columns
-- Version: 1
SELECT
    row_number() OVER () - 1 AS ductda_row,
    *
FROM {{ rows }} AS given
