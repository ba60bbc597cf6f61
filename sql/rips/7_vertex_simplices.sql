-- The simplices of dimension 0.
-- Reads: vertices (vertex)
-- Produces: v0, filtration
-- Version: 1
SELECT
    vertex AS v0,
    0e0 AS filtration
FROM {{ vertices }} AS vertices
