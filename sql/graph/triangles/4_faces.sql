-- Each edge in both directions, so that raising can find a triangle from its lowest corner: down
-- one edge to that corner and up another. No vertex has many higher neighbours, so there are
-- several times fewer such paths than paths that go up twice.
-- Reads: edges (v0 < v1, filtration)
-- Produces: v0, v1, filtration
-- Version: 1
SELECT v0, v1, filtration FROM {{ edges }} AS edges
UNION ALL
SELECT v1 AS v0, v0 AS v1, filtration FROM {{ edges }} AS edges
