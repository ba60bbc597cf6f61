-- A gradient step for each item, from the users' messages, scaled as the users' steps are.
-- Reads: errors (dst, error, curvature, z1, g1, ...), items (vertex, bias, q1, y1, ...)
-- Produces: the columns of items
-- Version: 1
WITH inbox AS (
    SELECT
        dst AS vertex,
        count(*) AS ratings,
        sum(error) AS error,
        {% for f in factors %}
        sum(error * z{{ f }}) AS for_q{{ f }},
        sum(g{{ f }}) AS for_y{{ f }},
        {% endfor %}
        sum(0e0{% for f in factors %} + z{{ f }} * z{{ f }}{% endfor %}) AS curvature_q,
        sum(curvature) AS curvature_y
    FROM {{ errors }} AS errors
    GROUP BY dst
)

SELECT
    items.vertex,
    {% for f in factors %}
    {% for moved in "qy" %}
    items.{{ moved }}{{ f }}
    + {{ rate }} * (inbox.for_{{ moved }}{{ f }} - {{ penalty }} * items.{{ moved }}{{ f }})
    / (inbox.curvature_{{ moved }} + {{ penalty }}) AS {{ moved }}{{ f }},
    {% endfor %}
    {% endfor %}
    items.bias + {{ rate }} * (inbox.error - {{ penalty }} * items.bias)
    / (inbox.ratings + {{ penalty }}) AS bias
FROM {{ items }} AS items
INNER JOIN inbox ON items.vertex = inbox.vertex
