-- How many cells of a text column are ISO dates or times, and how many are anything else that is
-- not missing. DuckDB only.
-- Reads: rows (written)
-- Produces: dates, others
-- Version: 1
SELECT
    count(*) FILTER (is_date) AS dates,
    count(*) FILTER (NOT is_date AND NOT regexp_full_match(written, {{ literal(missing) }})) AS others
FROM (
    SELECT
        written,
        -- The cast alone would read 31-12-20 as a day in the year 31.
        regexp_matches(written, '^[0-9]{4}[-/]') AND TRY_CAST(written AS TIMESTAMP) IS NOT NULL AS is_date
    FROM {{ rows }} AS cells
) AS judged
