-- Tests whether a text file's column of numbers holds codes that a number would change, such as
-- 007, C536379 or twenty digits. A fraction anywhere speaks for numbers. DuckDB only.
-- Reads: rows (written, number)
-- Produces: codes, fractions
-- Version: 1
SELECT
    count(*) FILTER (
        regexp_full_match(written, '0[0-9]+|-?[0-9]{16,}')
        OR (isnan(number) AND regexp_matches(written, '[A-Za-z][-_]?[0-9]|[0-9][A-Za-z]'))
    ) AS codes,
    count(*) FILTER (number <> round(number)) AS fractions
FROM {{ rows }} AS cells
