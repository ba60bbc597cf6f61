-- The value of each point.
-- Reads: rows (ductda_row, value; id and grp if they are among the keys), vertices
-- Produces: vertex, id, value, and grp and group_number if grouped
-- Version: 1
SELECT
    vertices.vertex,
    vertices.id,
    {% if "grp" in keys %}
    vertices.grp,
    vertices.group_number,
    {% endif %}
    picked.value
FROM {{ vertices }} AS vertices
INNER JOIN {{ rows }} AS picked
    ON
        vertices.id = picked.{{ "id" if "id" in keys else "ductda_row" }}
        {% if "grp" in keys %}
        AND vertices.grp IS NOT DISTINCT FROM picked.grp
        {% endif %}
