-- The groups, each a range of vertex numbers. Without --by, all points are group 0.
-- Reads: vertices (vertex; group_number and grp if grouped)
-- Produces: group_number, grp if grouped, first_vertex, points
-- Version: 1
SELECT
    {% if vertices.group_column is none %}
    0 AS group_number,
    {% else %}
    group_number,
    any_value(grp) AS grp,
    {% endif %}
    min(vertex) AS first_vertex,
    count(*) AS points
FROM {{ vertices.table }} AS members
{% if vertices.group_column is not none %}
GROUP BY group_number
{% endif %}
