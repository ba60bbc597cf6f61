-- How good a partition is. Balance is the size of the largest part divided by an even share.
-- Replication is the mean number of parts that hold an edge of a vertex.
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
