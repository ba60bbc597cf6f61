-- The mean of each coordinate, or of its square, for values of size 1 at most.
--
-- A sum of DOUBLEs depends on its order, and so on threads and engine. These are sums of integers:
-- the first 31 binary digits of each value, and the next 31.
-- Reads: points (vertex, group_number if grouped, x1, ...)
-- Produces: group_number if grouped, x1, ...
-- Version: 1
WITH digits AS (
    SELECT
        {% for key in keys %}
        {{ key }},
        {% endfor %}
        {% for x in coordinates %}
        CAST(floor({{ x }} {{ "* " ~ x if squared }} * {{ 2.0 ** 62 }}) AS BIGINT) AS {{ x }}{{ "," if not loop.last }}
        {% endfor %}
    FROM {{ points }} AS points
)

SELECT
    {% for key in keys %}
    {{ key }},
    {% endfor %}
    {% for x in coordinates %}
    (
        CAST(sum({{ shifted_right(x, 31) }}) AS BIGINT) / {{ 2.0 ** 31 }}
        + CAST(sum({{ x }} & 2147483647) AS BIGINT) / {{ 2.0 ** 62 }}
    ) / count(*) AS {{ x }}{{ "," if not loop.last }}
    {% endfor %}
FROM digits
{% if keys %}
GROUP BY group_number
{% endif %}
