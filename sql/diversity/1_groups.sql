-- The vertex numbers of each group, which are consecutive.
-- Reads: vertices (vertex, group_number)
-- Produces: first_vertex, last_vertex
-- Version: 1
SELECT
    min(vertex) AS first_vertex,
    max(vertex) AS last_vertex
FROM {{ vertices }} AS vertices
GROUP BY group_number
ORDER BY group_number
