-- The first two sides of the fence that cross, if any. If two sides cross, an end of one hears an
-- end of the other, so the edges give the candidates. Sides that only touch do not cross.
-- Reads: sides (place, tail, head, tail_x, tail_y, head_x, head_y), edges (v0, v1)
-- Produces: place < other_place
-- Version: 1
WITH ends AS (
    SELECT tail AS vertex, * FROM {{ sides }} AS sides
    UNION ALL
    SELECT head AS vertex, * FROM {{ sides }} AS sides
)

SELECT
    least(a.place, b.place) AS place,
    greatest(a.place, b.place) AS other_place
FROM {{ edges }} AS edges
INNER JOIN ends AS a ON edges.v0 = a.vertex
INNER JOIN ends AS b ON edges.v1 = b.vertex
WHERE
    a.place <> b.place
    {% for one, other in [("a", "b"), ("b", "a")] %}
    -- The ends of {{ other }} lie on opposite sides of {{ one }}, by more than rounding.
    {% for extreme, beyond in [("least", "< -1e-9"), ("greatest", "> 1e-9")] %}
    AND {{ extreme }}(
        {% for end in ["tail", "head"] %}
        {{ ", " if not loop.first }}
        ({{ one }}.head_x - {{ one }}.tail_x) * ({{ other }}.{{ end }}_y - {{ one }}.tail_y)
        - ({{ one }}.head_y - {{ one }}.tail_y) * ({{ other }}.{{ end }}_x - {{ one }}.tail_x)
        {% endfor %}
    ) {{ beyond }}
    {% endfor %}
    {% endfor %}
ORDER BY place, other_place
LIMIT 1
