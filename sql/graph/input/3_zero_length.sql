-- An edge of length 0, if there is one.
-- Reads: edges (v0 < v1, filtration)
-- Produces: v0, v1
-- Version: 1
SELECT
    v0,
    v1
FROM {{ edges }} AS edges
WHERE filtration = 0
LIMIT 1
