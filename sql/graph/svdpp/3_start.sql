-- The users, with factors p of 0; or the items, with small random factors q and factors y of 0.
-- Reads: ratings (src, dst)
-- Produces: vertex, bias, and p1, ... or q1, y1, ...
-- Version: 1
SELECT
    {{ side }} AS vertex,
    0e0 AS bias
    {% for f in factors %}
    {% if side == "src" %}
    , 0e0 AS p{{ f }}
    {% else %}
    , ({{ scrambled("dst", (seed * 1009 + f) % 2147483647) }} / 2147483647e0 - 5e-1) / 2 AS q{{ f }},
    0e0 AS y{{ f }}
    {% endif %}
    {% endfor %}
FROM (SELECT DISTINCT {{ side }} FROM {{ ratings }} AS ratings) AS ends
