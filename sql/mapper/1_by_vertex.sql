-- The given lenses and the colour of each point.
-- Reads: rows (id, the columns), vertices (vertex, id)
-- Produces: vertex, the columns
-- Version: 1
SELECT
    vertices.vertex
    {% for column in columns %}
    , given.{{ column }}
    {% endfor %}
FROM {{ vertices }} AS vertices
INNER JOIN {{ rows }} AS given ON vertices.id = given.id
