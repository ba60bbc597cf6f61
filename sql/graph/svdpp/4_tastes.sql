-- Each item sends its y to those who rated it. A user's taste z is p + sum(y) / sqrt(ratings).
-- Reads: ratings (src, dst), users (vertex, bias, p1, ...), items (vertex, y1, ...)
-- Produces: vertex, bias, p1, z1, ...
-- Version: 1
SELECT
    users.vertex,
    users.bias
    {% for f in factors %}
    , users.p{{ f }},
    users.p{{ f }} + inbox.y{{ f }} AS z{{ f }}
    {% endfor %}
FROM {{ users }} AS users
INNER JOIN (
    SELECT
        ratings.src AS vertex
        {% for f in factors %}
        , sum(items.y{{ f }}) / sqrt(count(*)) AS y{{ f }}
        {% endfor %}
    FROM {{ ratings }} AS ratings
    INNER JOIN {{ items }} AS items ON ratings.dst = items.vertex
    GROUP BY ratings.src
) AS inbox ON users.vertex = inbox.vertex
