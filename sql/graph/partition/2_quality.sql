-- Balance is the largest part over an even share. A vertex is copied to each part with an edge of it.
-- Reads: edges (src, dst, part)
-- Produces: balance, replication, most_copies
-- Version: 1
WITH sizes AS (
    SELECT count(*) AS size
    FROM {{ edges }} AS edges
    GROUP BY part
),

copies AS (
    SELECT count(*) AS copies
    FROM (
        SELECT src AS vertex, part FROM {{ edges }} AS edges
        UNION DISTINCT
        SELECT dst AS vertex, part FROM {{ edges }} AS edges
    ) AS held
    GROUP BY vertex
)

SELECT
    (SELECT 1e0 * max(sizes.size) * {{ parts }} / sum(sizes.size) FROM sizes) AS balance,
    avg(copies.copies) AS replication,
    max(copies.copies) AS most_copies
FROM copies
