-- The landmarks' edges below a distance, in the order in which they enter.
-- Reads: edges (v0, v1, filtration)
-- Produces: v0, v1, filtration
-- Version: 1
SELECT
    v0,
    v1,
    filtration
FROM {{ edges }} AS edges
WHERE filtration < {{ scale }}
ORDER BY filtration, v0, v1
