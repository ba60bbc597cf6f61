-- Means that do not depend on the order of the rows, for values between -1 and 1.
--
-- A sum of DOUBLEs depends on its order, and so on the threads and the engine. These expressions
-- sum integers instead: the first 31 binary digits of each value, and the next 31.
-- Version: 1

{% macro fixed_point(value, squared) %}
CAST(floor({{ value }} {{ "* " ~ value if squared }} * {{ 2.0 ** 62 }}) AS BIGINT)
{% endmacro %}

{% macro fixed_point_mean(digits) %}
(
    CAST(sum({{ shifted_right(digits, 31) }}) AS BIGINT) / {{ 2.0 ** 31 }}
    + CAST(sum({{ digits }} & 2147483647) AS BIGINT) / {{ 2.0 ** 62 }}
) / count(*)
{% endmacro %}
