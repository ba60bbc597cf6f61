-- For up to 500 of the points, the distance to the n-th nearest other point, where n is
-- `neighbours`. Copies of the point itself do not count.
-- Reads: edges (v0, v1, filtration), of all pairs
-- Produces: reach, one row for each point that has another
-- Version: 1
{% set step = 1 + (vertex_count - 1) // 500 %}
WITH arcs AS (
    SELECT v0 AS vertex, filtration FROM {{ edges }} AS edges
    UNION ALL
    SELECT v1 AS vertex, filtration FROM {{ edges }} AS edges
),

ranked AS (
    SELECT
        vertex,
        filtration,
        row_number() OVER (PARTITION BY vertex ORDER BY filtration) AS place
    FROM arcs
    WHERE filtration > 0 AND vertex % {{ step }} = 0
)

SELECT max(filtration) AS reach
FROM ranked
WHERE place <= {{ neighbours }}
GROUP BY vertex
