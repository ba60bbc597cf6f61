-- The first row that loses digits as a DOUBLE: an integer that changes, or a number that becomes
-- equal to a different one.
-- Reads: rows (ductda_row, written, number)
-- Produces: first_row, NULL if there is none
-- Version: 1
WITH spellings AS (
    SELECT
        ductda_row,
        number,
        regexp_extract(written, '^[+]?(-?[1-9][0-9]*)([.,]0*)?$', 1) AS digits,
        TRY_CAST(replace(written, ',', '.') AS DECIMAL(38, 18)) AS exact
    FROM {{ rows }} AS cells
),

rounded AS (
    SELECT ductda_row
    FROM spellings
    -- Spark casts a DOUBLE exactly to BIGINT alone, so a larger integer counts as changed.
    WHERE digits <> '' AND digits <> coalesce(CAST(TRY_CAST(number AS BIGINT) AS STRING), '')
    UNION ALL
    SELECT max(ductda_row) AS ductda_row
    FROM spellings
    GROUP BY number
    HAVING min(exact) < max(exact)
)

SELECT min(ductda_row) AS first_row
FROM rounded
