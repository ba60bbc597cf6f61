-- The bars that have a finite length, with their lower and upper ends.
-- Reads: bars (group_number, dim, birth, death)
-- Produces: group_number, dim, birth, death, low, high, lifetime
-- Version: 1
SELECT
    group_number,
    dim,
    birth,
    death,
    least(birth, death) AS low,
    greatest(birth, death) AS high,
    abs(death - birth) AS lifetime
FROM {{ bars }} AS bars
WHERE birth <> death AND abs(death - birth) < CAST('inf' AS DOUBLE)
