-- The points whose ids the user typed.
-- Reads: vertices (vertex, id), wanted (typed)
-- Produces: vertex, typed
-- Version: 1
SELECT
    vertices.vertex,
    wanted.typed
FROM {{ vertices }} AS vertices
INNER JOIN {{ wanted }} AS wanted ON CAST(vertices.id AS STRING) = wanted.typed
