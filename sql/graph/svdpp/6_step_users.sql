-- A gradient step for each user, from the items' messages. Each step is divided by a bound on the
-- curvature, so that it neither overshoots for a user with many ratings nor crawls for one with few.
-- Reads: errors (src, error, q1, ...), users (vertex, bias, p1, z1, ...)
-- Produces: the columns of users; curvature and g1, ..., the gradient for the rated items' y
-- Version: 1
WITH inbox AS (
    SELECT
        src AS vertex,
        count(*) AS ratings,
        sum(error) AS error,
        {% for f in factors %}
        sum(error * q{{ f }}) AS g{{ f }},
        {% endfor %}
        sum(0e0{% for f in factors %} + q{{ f }} * q{{ f }}{% endfor %}) AS curvature
    FROM {{ errors }} AS errors
    GROUP BY src
)

SELECT
    users.vertex,
    users.bias + {{ rate }} * (inbox.error - {{ penalty }} * users.bias)
    / (inbox.ratings + {{ penalty }}) AS bias,
    {% for f in factors %}
    {% for moved in "pz" %}
    users.{{ moved }}{{ f }} + {{ rate }} * (inbox.g{{ f }} - {{ penalty }} * users.p{{ f }})
    / (inbox.curvature + {{ penalty }}) AS {{ moved }}{{ f }},
    {% endfor %}
    inbox.g{{ f }} / sqrt(inbox.ratings) AS g{{ f }},
    {% endfor %}
    inbox.curvature
FROM {{ users }} AS users
INNER JOIN inbox ON users.vertex = inbox.vertex
