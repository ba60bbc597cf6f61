-- The vertices under their new numbers.
-- Reads: vertices (vertex, id, perhaps grp and group_number), places (place, vertex)
-- Produces: vertex, id, grp and group_number if grouped
-- Version: 1
SELECT
    places.place AS vertex,
{% if vertices.group_column is not none %}
    members.grp,
    members.group_number,
{% endif %}
    members.id
FROM {{ vertices.table }} AS members
INNER JOIN {{ places }} AS places ON members.vertex = places.vertex
