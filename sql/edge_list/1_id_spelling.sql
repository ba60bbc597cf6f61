-- Tests whether a text file's column of ids holds whole numbers, such as 7, 7.0 or 7.000e+00.
-- Counts the cells that do not, and finds the first row that holds a fraction. DuckDB only.
-- Reads: rows (ductda_row, written, number)
-- Produces: others, fraction
-- Version: 1
SELECT
    count(*) FILTER (
        NOT regexp_full_match(written, '-?(0|[1-9][0-9]*)([.,]0+)?|-?[0-9][.,][0-9]+[eE]\+[0-9]+')
        OR number <> round(number)
        OR NOT abs(number) < 9007199254740992e0
    ) AS others,
    min(ductda_row) FILTER (number <> round(number)) AS fraction
FROM {{ rows }} AS cells
WHERE written IS NOT NULL
