-- The bars, where those that never die end at `cap` unless it is NULL. None ends before its birth.
-- Reads: bars (group_number, dim, birth, death)
-- Produces: group_number, dim, birth, death, given_death
-- Version: 1
SELECT
    group_number,
    dim,
    birth,
    CASE
        WHEN {{ cap }} IS NULL OR abs(death) < CAST('inf' AS DOUBLE) THEN death
        WHEN death > birth THEN greatest(birth, CAST({{ cap }} AS DOUBLE))
        ELSE least(birth, CAST({{ cap }} AS DOUBLE))
    END AS death,
    death AS given_death
FROM {{ bars }} AS bars
