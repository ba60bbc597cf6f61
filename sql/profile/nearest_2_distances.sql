-- The distances from each query point to the nearest distinct points (places), itself included.
-- Reads: proposals (origin, vertex, key, and the sums of listed points), the nearest of each part
--   as the kernel orders them;
--   queries (vertex, ...) and places (vertex, copies, ...), with their coordinates
-- Produces: origin, vertex, copies, distance
-- Joins: as written
-- Version: 2
WITH ordered AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY origin ORDER BY key, vertex) AS position
    FROM {{ proposals }} AS proposals
),

nearest AS (
    SELECT *
    FROM ordered
    WHERE position <= {{ wanted }}
)

SELECT
    nearest.origin,
    b.vertex,
    b.copies,
    {{ distance_from_sums(metric) if metric.listed else distance(metric) }} AS distance
FROM {{ places }} AS b
INNER JOIN nearest ON b.vertex = nearest.vertex
INNER JOIN {{ queries }} AS a ON nearest.origin = a.vertex
