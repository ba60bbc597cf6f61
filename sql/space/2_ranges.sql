-- The least and the greatest value of each coordinate, in each group if there are `keys`.
-- Reads: points (x1, ...)
-- Produces: the keys, then low_x1, high_x1, ...
-- Version: 1
SELECT
    {% for key in keys %}
    {{ key }},
    {% endfor %}
    {% for x in coordinates %}
    min({{ x }}) AS low_{{ x }},
    max({{ x }}) AS high_{{ x }}{{ "," if not loop.last }}
    {% endfor %}
FROM {{ points }} AS points
{% if keys %}
GROUP BY group_number
{% endif %}
