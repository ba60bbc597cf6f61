-- The distance between two points, defined once so that every way in gives the same bits.
--
-- `metric` is a `Metric` of ductda/geometry/space.py: its name, and the columns that hold a point.
-- A term is an expression in {0} and {1}, one coordinate of each point, and {2}, its period.
-- Version: 3

{# Between the rows `a` and `b`. Cosine, angular and haversine read unit vectors. #}
{% macro distance(metric) %}
{% set gap = periodic_gap() if metric.periods else "({0} - {1})" %}
{% if metric.choices is defined %}
{# In a shell macro, the name is an expression that gives one of the choices. #}
CASE {{ metric.name }}
{% for choice in metric.choices %}
WHEN {{ literal(choice.name) }} THEN {{ distance(choice) | trim }}
{% endfor %}
ELSE {{ metric.otherwise }}
END
{% elif metric.name == "manhattan" %}
({{ sum_of_terms(metric, "abs(" ~ gap ~ ")") }})
{% elif metric.name == "chebyshev" %}
{{ greatest_of_terms(metric, "abs(" ~ gap ~ ")") }}
{% elif metric.name == "cosine" %}
least(({{ sum_of_squares(metric, gap) }}) / 2, 2e0)
{% elif metric.name == "angular" %}
{{ angle(metric) }}
{% elif metric.name == "haversine" %}
{{ metric.radius }} * {{ angle(metric) }}
{% elif metric.name == "jaccard" %}
{{ jaccard() }}
{% elif metric.extreme %}
{{ rescaled_root(metric, gap) }}
{% else %}
sqrt({{ sum_of_squares(metric, gap) }})
{% endif %}
{% endmacro %}

{# The same from the columns `apart` and `together`, which kernels/long_vectors.py has summed. #}
{% macro distance_from_sums(metric) %}
{{ "(2 * atan2(apart, together))" if metric.name == "angular" else "apart" }}
{% endmacro %}

{# To the nearest image. Each coordinate is less than one period from 0. #}
{% macro periodic_gap() -%}
least(abs({0} - {1}), abs(abs({0} - {1}) - {2}), 2 * {2} - abs({0} - {1}))
{%- endmacro %}

{# Unlike the arc cosine of a product, this keeps its digits near 0 and near a half turn. #}
{% macro angle(metric) %}
(2 * atan2(
    sqrt({{ sum_of_squares(metric, "({0} - {1})") }}),
    sqrt({{ sum_of_squares(metric, "({0} + {1})") }})
))
{% endmacro %}

{# Between sets as ductda/io/sets.py packs them: a size, then words of bits or negative numbers. #}
{% macro jaccard() %}
{% set sizes = [item_of("a.xs", 1) | trim, item_of("b.xs", 1) | trim] %}
{% set bits = "bit_count(CAST({0} AS BIGINT) & CAST({1} AS BIGINT))" %}
{% set shared %}
CASE
    WHEN {{ item_or_null("a.xs", 2) }} >= 0 AND {{ item_or_null("b.xs", 2) }} >= 0
        THEN {{ sum_in_order(each_place(["a.xs", "b.xs"], bits)) }} - {{ bits.format(*sizes) }}
    ELSE {{ sum_in_order(each_item(shared_items("a.xs", "b.xs"), "CAST(item < 0 AS INT)")) }}
END
{% endset %}
{{ jaccard_of(sizes | join(" + "), "coalesce(" ~ shared ~ ", 0)") }}
{% endmacro %}

{# From the sum of two sets' sizes and the number of items that they share. Empty sets are equal. #}
{% macro jaccard_of(sizes, shared) %}
(({{ sizes }} - 2 * {{ shared }}) / greatest({{ sizes }} - {{ shared }}, 1e0))
{% endmacro %}

{# Where the sum leaves the range of a DOUBLE, a power of two brings it back with no rounding. #}
{% macro rescaled_root(metric, gap) %}
CASE
    WHEN {{ sum_of_squares(metric, gap) }} BETWEEN 1e-280 AND 1e308
        THEN sqrt({{ sum_of_squares(metric, gap) }})
    WHEN {{ sum_of_squares(metric, gap) }} < 1
        THEN sqrt({{ sum_of_squares(metric, "(" ~ gap ~ " * power(2e0, 600))") }}) / power(2e0, 600)
    ELSE sqrt({{ sum_of_squares(metric, "(" ~ gap ~ " / power(2e0, 600))") }}) * power(2e0, 600)
END
{% endmacro %}

{% macro sum_of_squares(metric, term) %}
{{ sum_of_terms(metric, term ~ " * " ~ term) }}
{%- endmacro %}

{# In column order, whether the coordinates are columns or a list. #}
{% macro sum_of_terms(metric, term) %}
{{ sum_in_order(listed_terms(metric, term)) if metric.listed else column_terms(metric, term, "\n+ ") }}
{%- endmacro %}

{% macro greatest_of_terms(metric, term) %}
{% if metric.listed %}
{{ greatest_item(listed_terms(metric, term)) }}
{% else %}
greatest(0e0, {{ column_terms(metric, term, ", ") }})
{% endif %}
{% endmacro %}

{% macro column_terms(metric, term, separator) %}
{% for x in metric.columns %}
{{- separator if not loop.first }}
{{- term.format("a." ~ x, "b." ~ x, double(metric.periods[loop.index0]) if metric.periods else "") }}
{%- endfor %}
{% endmacro %}

{% macro listed_terms(metric, term) %}
{{ each_place(["a.xs", "b.xs"] + ([doubles(metric.periods)] if metric.periods else []), term) }}
{% endmacro %}

{# A number as text, for use inside another expression. #}
{% macro double(value) %}
{{ value }}
{%- endmacro %}

{% macro doubles(values) %}
{{ list_function() }}({% for value in values %}{{ value }}{{ ", " if not loop.last }}{% endfor %})
{%- endmacro %}

{# One coordinate of the current row, counted from 1. #}
{% macro coordinate(metric, position) %}
{{ item_of("xs", position) if metric.listed else metric.columns[position - 1] }}
{% endmacro %}

{# The greatest absolute value among the coordinates of the current row. #}
{% macro largest_size(metric) %}
{% if metric.listed %}
{{ greatest_item(each_item("xs", "abs(item)")) }}
{% else %}
greatest(0e0{% for x in metric.columns %}, abs({{ x }}){% endfor %})
{% endif %}
{% endmacro %}

{# Half the gap between the least and the greatest coordinate of the current row. #}
{% macro coordinate_span(columns) %}
{% if columns == ["xs"] %}
({{ greatest_item("xs") }} / 2 + {{ greatest_item(each_item("xs", "-item")) }} / 2)
{% else %}
(greatest({{ columns | join(", ") }}) / 2 - least({{ columns | join(", ") }}) / 2)
{% endif %}
{% endmacro %}

{# The name, such as x7, of a list's first coordinate that is not finite; NULL if all are. #}
{% macro first_not_finite(items) %}
'x' || CAST({{ position_in(each_item(items, "isnan(item - item)"), "TRUE") }} AS STRING)
{% endmacro %}
