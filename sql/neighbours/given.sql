-- The k nearest neighbours of each vertex, where the distances are given.
-- Reads: edges (v0 < v1, filtration)
-- Produces: vertex, neighbour, position (from 0), distance
-- Version: 1
WITH both_ways AS (
    SELECT
        v0 AS vertex,
        v1 AS neighbour,
        filtration AS distance
    FROM {{ edges }} AS edges
    UNION ALL
    SELECT
        v1 AS vertex,
        v0 AS neighbour,
        filtration AS distance
    FROM {{ edges }} AS edges
),

ranked AS (
    SELECT
        vertex,
        neighbour,
        CAST(row_number() OVER (PARTITION BY vertex ORDER BY distance, neighbour) - 1 AS INT) AS position,
        distance
    FROM both_ways
)

SELECT *
FROM ranked
WHERE position < {{ k }}
