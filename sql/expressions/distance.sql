-- The distance between two points, defined once so that every way in gives the same bits.
--
-- `form` is a `Form` of ductda/analyses/space/form.py: the metric, and the columns that hold a point.
-- A term is an expression in {0} and {1}, one coordinate of each point, and {2}, its period.
-- Version: 2

{# Between the rows `a` and `b`. The last three metrics read unit vectors. #}
{% macro distance(form) %}
{% set gap = periodic_gap() if form.periods else "({0} - {1})" %}
{% if form.metric == "manhattan" %}
({{ sum_of_terms(form, "abs(" ~ gap ~ ")") }})
{% elif form.metric == "chebyshev" %}
{{ greatest_of_terms(form, "abs(" ~ gap ~ ")") }}
{% elif form.metric == "cosine" %}
least(({{ sum_of_squares(form, gap) }}) / 2, 2e0)
{% elif form.metric == "angular" %}
{{ angle(form) }}
{% elif form.metric == "haversine" %}
{{ form.radius }} * {{ angle(form) }}
{% elif form.extreme %}
{{ rescaled_root(form, gap) }}
{% else %}
sqrt({{ sum_of_squares(form, gap) }})
{% endif %}
{% endmacro %}

{# The same from the columns `apart` and `together`, which kernels/long_vectors.py has summed. #}
{% macro distance_from_sums(form) %}
{{ "(2 * atan2(apart, together))" if form.metric == "angular" else "apart" }}
{% endmacro %}

{# To the nearest image. Each coordinate is less than one period from 0. #}
{% macro periodic_gap() -%}
least(abs({0} - {1}), abs(abs({0} - {1}) - {2}), 2 * {2} - abs({0} - {1}))
{%- endmacro %}

{# Unlike the arc cosine of a product, this keeps its digits near 0 and near a half turn. #}
{% macro angle(form) %}
(2 * atan2(
    sqrt({{ sum_of_squares(form, "({0} - {1})") }}),
    sqrt({{ sum_of_squares(form, "({0} + {1})") }})
))
{% endmacro %}

{# Where the sum leaves the range of a DOUBLE, a power of two brings it back with no rounding. #}
{% macro rescaled_root(form, gap) %}
CASE
    WHEN {{ sum_of_squares(form, gap) }} BETWEEN 1e-280 AND 1e308
        THEN sqrt({{ sum_of_squares(form, gap) }})
    WHEN {{ sum_of_squares(form, gap) }} < 1
        THEN sqrt({{ sum_of_squares(form, "(" ~ gap ~ " * power(2e0, 600))") }}) / power(2e0, 600)
    ELSE sqrt({{ sum_of_squares(form, "(" ~ gap ~ " / power(2e0, 600))") }}) * power(2e0, 600)
END
{% endmacro %}

{% macro sum_of_squares(form, term) %}
{{ sum_of_terms(form, term ~ " * " ~ term) }}
{%- endmacro %}

{# In column order, whether the coordinates are columns or a list. #}
{% macro sum_of_terms(form, term) %}
{{ sum_in_order(listed_terms(form, term)) if form.listed else column_terms(form, term, "\n+ ") }}
{%- endmacro %}

{% macro greatest_of_terms(form, term) %}
{% if form.listed %}
{{ greatest_item(listed_terms(form, term)) }}
{% else %}
greatest(0e0, {{ column_terms(form, term, ", ") }})
{% endif %}
{% endmacro %}

{% macro column_terms(form, term, separator) %}
{% for x in form.columns %}
{{- separator if not loop.first }}
{{- term.format("a." ~ x, "b." ~ x, double(form.periods[loop.index0]) if form.periods else "") }}
{%- endfor %}
{% endmacro %}

{% macro listed_terms(form, term) %}
{{ each_place(["a.xs", "b.xs"] + ([doubles(form.periods)] if form.periods else []), term) }}
{% endmacro %}

{# A number as text, for use inside another expression. #}
{% macro double(value) %}
{{ value }}
{%- endmacro %}

{% macro doubles(values) %}
{{ list_function() }}({% for value in values %}{{ value }}{{ ", " if not loop.last }}{% endfor %})
{%- endmacro %}

{# One coordinate of the current row, counted from 1. #}
{% macro coordinate(form, position) %}
{{ item_of("xs", position) if form.listed else form.columns[position - 1] }}
{% endmacro %}

{# The greatest absolute value among the coordinates of the current row. #}
{% macro largest_size(form) %}
{% if form.listed %}
{{ greatest_item(each_item("xs", "abs(item)")) }}
{% else %}
greatest(0e0{% for x in form.columns %}, abs({{ x }}){% endfor %})
{% endif %}
{% endmacro %}

{# The name, such as x7, of a list's first coordinate that is not finite; NULL if all are. #}
{% macro first_not_finite(items) %}
'x' || CAST({{ position_in(each_item(items, "isnan(item - item)"), "TRUE") }} AS STRING)
{% endmacro %}
