-- Subtracts each coordinate's mean or, if `squared`, divides by the root of its mean square. That
-- root is raised to 1e-10 to avoid dividing by 0. This affects only a constant coordinate, whose
-- values are all 0 by now.
-- Reads: points (vertex, and x1, ... or xs), means (likewise); both with group_number if grouped
-- Produces: vertex, group_number if grouped, and x1, ... or xs
-- Version: 2
{% set adjusted = "{0} / greatest(sqrt({1}), 1e-10)" if squared else "{0} - {1}" %}
SELECT
    {% for x in coordinates %}
    {{ each_place(["a.xs", "b.xs"], adjusted) if x == "xs" else adjusted.format("a." ~ x, "b." ~ x) }} AS {{ x }},
    {% endfor %}
    {% for key in keys %}
    a.{{ key }},
    {% endfor %}
    a.vertex -- noqa: RF01
FROM {{ points }} AS a
INNER JOIN {{ means }} AS b ON {{ "a.group_number = b.group_number" if keys else "TRUE" }}
