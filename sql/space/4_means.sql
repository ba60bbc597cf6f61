-- The mean of each coordinate, or of its square, for values between -1 and 1.
-- Reads: points (vertex, group_number if grouped, x1, ...)
-- Produces: group_number if grouped, x1, ...
-- Version: 1
WITH digits AS (
    SELECT
        {% for key in keys %}
        {{ key }},
        {% endfor %}
        {% for x in coordinates %}
        {{ fixed_point(x, squared) }} AS {{ x }}{{ "," if not loop.last }}
        {% endfor %}
    FROM {{ points }} AS points
)

SELECT
    {% for key in keys %}
    {{ key }},
    {% endfor %}
    {% for x in coordinates %}
    {{ fixed_point_mean(x) }} AS {{ x }}{{ "," if not loop.last }}
    {% endfor %}
FROM digits
{% if keys %}
GROUP BY group_number
{% endif %}
