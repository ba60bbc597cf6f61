-- Where the bars of one dimension begin and end, from which the limit for noise is decided.
-- Reads: bars (dim, birth, death)
-- Produces: birth, death
-- Version: 1
SELECT
    birth,
    death
FROM {{ bars }} AS bars
WHERE dim = {{ dim }}
ORDER BY birth, death
