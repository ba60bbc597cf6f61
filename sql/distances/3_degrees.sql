-- Each vertex with its number of neighbours, and of those that have a higher number.
-- Reads: edges (v0 < v1), vertices (vertex)
-- Produces: vertex, degree, higher
-- Version: 1
WITH ends AS (
    SELECT v0 AS vertex, 1 AS neighbours, 1 AS above FROM {{ edges }} AS edges
    UNION ALL
    SELECT v1 AS vertex, 1 AS neighbours, 0 AS above FROM {{ edges }} AS edges
    UNION ALL
    SELECT vertex, 0 AS neighbours, 0 AS above FROM {{ vertices }} AS vertices
)

SELECT
    vertex,
    CAST(sum(neighbours) AS INT) AS degree,
    CAST(sum(above) AS INT) AS higher
FROM ends
GROUP BY vertex
