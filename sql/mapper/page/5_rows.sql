-- The listed rows as the page shows them. An id is text, since JavaScript would round a long one.
-- Reads: listed (node, vertex), points (vertex, id, and x1, ... or xs), perhaps colours (vertex, colour)
-- Produces: node, id, perhaps colour, and the coordinates at the given positions
-- Version: 1
SELECT
    listed.node,
    CAST(points.id AS STRING) AS id
    {% if colours %}
    , colours.colour
    {% endif %}
    {% for position in positions %}
    , {{ item_of("points.xs", position) if columns == ["xs"] else "points.x" ~ position }} AS x{{ position }}
    {% endfor %}
FROM {{ listed }} AS listed
INNER JOIN {{ points }} AS points ON listed.vertex = points.vertex
{% if colours %}
INNER JOIN {{ colours }} AS colours ON listed.vertex = colours.vertex
{% endif %}
ORDER BY listed.node, listed.vertex
