-- The distance between two points, defined once so that every way in gives the same bits.
-- Version: 1

{# Between the rows `a` and `b`. Set `extreme` if a square might overflow or vanish. #}
{% macro distance(coordinates, extreme) %}
{% if extreme %}
{{ rescaled_root(sum_of_squares, coordinates) }}
{% else %}
sqrt({{ sum_of_squares(coordinates) }})
{% endif %}
{% endmacro %}

{% macro sum_of_squares(coordinates, scale="") %}
{% for x in coordinates %}
{{ "+ " if not loop.first }}((a.{{ x }} - b.{{ x }}){{ scale }}) * ((a.{{ x }} - b.{{ x }}){{ scale }})
{% endfor %}
{% endmacro %}

{# The same sum in the same order, for coordinates held in one list. DuckDB only. #}
{% macro sum_of_squares_in_list(xs, scale="") %}
list_sum(list_transform(
    list_zip(a.{{ xs }}, b.{{ xs }}),
    lambda x: ((x[1] - x[2]){{ scale }}) * ((x[1] - x[2]){{ scale }})
))
{% endmacro %}

{# Where the sum leaves the range of a DOUBLE, a power of two brings it back with no rounding. #}
{% macro rescaled_root(squares, coordinates) %}
CASE
    WHEN {{ squares(coordinates) }} BETWEEN 1e-280 AND 1e308
        THEN sqrt({{ squares(coordinates) }})
    WHEN {{ squares(coordinates) }} < 1
        THEN sqrt({{ squares(coordinates, " * power(2e0, 600)") }}) / power(2e0, 600)
    ELSE sqrt({{ squares(coordinates, " / power(2e0, 600)") }}) * power(2e0, 600)
END
{% endmacro %}
