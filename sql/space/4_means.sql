-- The mean of each coordinate, or of its square, for values of size 1 at most.
--
-- A sum of DOUBLEs depends on its order, and so on threads and engine. These are sums of integers:
-- the first 31 binary digits of each value, and the next 31.
-- Reads: points (group_number if grouped, x1, ...)
-- Produces: group_number if grouped, x1, ...
-- Version: 1
SELECT
    {% for key in keys %}
    {{ key }},
    {% endfor %}
    {% for x in coordinates %}
    {% set digits = "CAST(floor(" ~ x ~ (" * " ~ x if squared else "") ~ " * power(2e0, 62)) AS BIGINT)" %}
    (
        CAST(sum({{ digits }} >> 31) AS BIGINT) / power(2e0, 31)
        + CAST(sum({{ digits }} & 2147483647) AS BIGINT) / power(2e0, 62)
    ) / count(*) AS {{ x }}{{ "," if not loop.last }}
    {% endfor %}
FROM {{ points }} AS points
{% if keys %}
GROUP BY group_number
{% endif %}
