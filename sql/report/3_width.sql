-- How wide the cloud is: the mean, over the points, of the distance to the farthest other one.
-- Reads: edges (v0, v1, filtration), of all pairs
-- Produces: width
-- Version: 1
WITH arcs AS (
    SELECT v0 AS vertex, filtration FROM {{ edges }} AS edges
    UNION ALL
    SELECT v1 AS vertex, filtration FROM {{ edges }} AS edges
),

reaches AS (
    SELECT max(filtration) AS farthest
    FROM arcs
    GROUP BY vertex
)

SELECT avg(farthest) AS width FROM reaches
