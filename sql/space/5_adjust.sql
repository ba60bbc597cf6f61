-- Subtracts each coordinate's mean or, if `squared`, divides by the root of its mean square.
-- Reads: points (vertex, x1, ...), means (x1, ...); both with group_number if grouped
-- Produces: vertex, group_number if grouped, x1, ...
-- Version: 1
SELECT
    {% for x in coordinates %}
    {% if squared %}
    points.{{ x }} / greatest(sqrt(means.{{ x }}), 1e-10) AS {{ x }},
    {% else %}
    points.{{ x }} - means.{{ x }} AS {{ x }},
    {% endif %}
    {% endfor %}
    {% for key in keys %}
    points.{{ key }},
    {% endfor %}
    points.vertex
FROM {{ points }} AS points
INNER JOIN {{ means }} AS means ON {{ "points.group_number = means.group_number" if keys else "TRUE" }}
