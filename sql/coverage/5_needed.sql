-- Marks the sensors that must stay on: the corners of the certificate's triangles. If there is no
-- certificate, all the sensors are needed.
-- Reads: vertices (vertex, id), triangles (v0, v1, v2)
-- Produces: id, needed
-- Version: 1
WITH corners AS (
    {% for column in ["v0", "v1", "v2"] %}
    {{ "UNION" if not loop.first }}
    SELECT {{ column }} AS vertex FROM {{ triangles }} AS triangles
    {% endfor %}
)

SELECT
    vertices.id,
    {{ "corners.vertex IS NOT NULL" if certified else "TRUE" }} AS needed
FROM {{ vertices }} AS vertices
LEFT JOIN corners ON vertices.vertex = corners.vertex
