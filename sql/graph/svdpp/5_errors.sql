-- Each rating with the model's error on it, and with what its two ends send each other.
-- Reads: ratings (src, dst, value), users (vertex, bias, z1, ...), items (vertex, bias, q1, ...)
-- Produces: src, dst, error, q1, z1, ...; `from_users`
-- Version: 1
SELECT
    ratings.src,
    ratings.dst,
    {% for f in factors %}
    items.q{{ f }},
    users.z{{ f }},
    {% endfor %}
    {% for column in from_users %}
    users.{{ column }},
    {% endfor %}
    ratings.value - users.bias - items.bias
    {% for f in factors %}
    - items.q{{ f }} * users.z{{ f }}
    {% endfor %}
    AS error
FROM {{ ratings }} AS ratings
INNER JOIN {{ users }} AS users ON ratings.src = users.vertex
INNER JOIN {{ items }} AS items ON ratings.dst = items.vertex
