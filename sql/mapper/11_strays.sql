-- The rows that are in no node.
-- Reads: vertices (vertex, id), members (vertex)
-- Produces: id
-- Version: 1
SELECT vertices.id
FROM {{ vertices }} AS vertices
LEFT JOIN {{ members }} AS members ON vertices.vertex = members.vertex
WHERE members.vertex IS NULL
