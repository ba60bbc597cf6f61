-- Subtracts each coordinate's mean or, if `squared`, divides by the root of its mean square. Only a
-- constant coordinate, by now all 0, has a root under 1e-10.
-- Reads: points (vertex, x1, ...), means (x1, ...); both with group_number if grouped
-- Produces: vertex, group_number if grouped, x1, ...
-- Version: 1
SELECT
    {% for x in coordinates %}
    {% if squared %}
    a.{{ x }} / greatest(sqrt(b.{{ x }}), 1e-10) AS {{ x }},
    {% else %}
    a.{{ x }} - b.{{ x }} AS {{ x }},
    {% endif %}
    {% endfor %}
    {% for key in keys %}
    a.{{ key }},
    {% endfor %}
    a.vertex -- noqa: RF01
FROM {{ points }} AS a
INNER JOIN {{ means }} AS b ON {{ "a.group_number = b.group_number" if keys else "TRUE" }}
