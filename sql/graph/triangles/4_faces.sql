-- The edges both ways, so that raising can go down one edge to its lower end and up another. No
-- vertex has many higher neighbours, so such paths are several times fewer than those that ascend.
-- Reads: edges (v0 < v1, filtration)
-- Produces: v0, v1, filtration
-- Version: 1
SELECT v0, v1, filtration FROM {{ edges }} AS edges
UNION ALL
SELECT v1 AS v0, v0 AS v1, filtration FROM {{ edges }} AS edges
