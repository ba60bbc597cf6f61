-- The few expressions that DuckDB and Spark spell differently, as DuckDB spells them.
-- Version: 1

{# The function that makes a list of its arguments. #}
{% macro list_function() %}
list_value
{% endmacro %}

{# A number in [0, 1) that depends only on the items. #}
{% macro uniform(items) %}
((hash(hash({{ items | join(", ") }})) >> 11) / 9007199254740992e0)
{% endmacro %}

{# One 64-bit number that stands for the items. #}
{% macro hashed(items) %}
hash(hash({{ items | join(", ") }}))
{% endmacro %}

{# Equal for two values exactly when they lie in the same interval; at length 0, each has its own. #}
{% macro interval_of(value, length) %}
CASE WHEN {{ length }} > 0 THEN floor({{ value }} / {{ length }}) ELSE {{ value }} END
{% endmacro %}

{# A list's item, counted from 1. #}
{% macro item_of(items, position) %}
{{ items }}[{{ position }}]
{% endmacro %}

{# As item_of, but NULL past the list's end. #}
{% macro item_or_null(items, position) %}
list_extract({{ items }}, {{ position }})
{% endmacro %}

{% macro item_count(items) %}
len({{ items }})
{% endmacro %}

{# In a SELECT list: one row for each item, with the columns `place` (from 0) and `value`. #}
{% macro item_rows(items) %}
generate_subscripts({{ items }}, 1) - 1 AS place, unnest({{ items }}) AS value
{% endmacro %}

{# The list of `term`, an expression in `item`, for each item. #}
{% macro each_item(items, term) %}
list_transform({{ items }}, lambda item: {{ term }})
{% endmacro %}

{# The list of `term`, an expression in {0}, {1}, ..., at each place of equally long lists. #}
{% macro each_place(lists, term) %}
list_transform(
    list_zip({{ lists | join(", ") }}),
    lambda place: {{ term.format("place[1]", "place[2]", "place[3]") }}
)
{% endmacro %}

{# The sum of a list, from its first item to its last. #}
{% macro sum_in_order(items) %}
list_sum({{ items }})
{% endmacro %}

{% macro greatest_item(items) %}
list_max({{ items }})
{% endmacro %}

{# The inner product of two lists, in any order of summing. #}
{% macro inner_product(one, other) %}
list_inner_product({{ one }}, {{ other }})
{% endmacro %}

{# The whole part of the quotient of two integers. #}
{% macro quotient(dividend, divisor) %}
(({{ dividend }}) // ({{ divisor }}))
{% endmacro %}

{% macro exclusive_or(one, other) %}
xor({{ one }}, {{ other }})
{% endmacro %}

{% macro shifted_right(value, bits) %}
(({{ value }}) >> {{ bits }})
{% endmacro %}

{# An aggregate: the list of `value` in the order of `place`. #}
{% macro list_by(value, place) %}
list({{ value }} ORDER BY {{ place }})
{% endmacro %}

{# The position, from 1, of a list's first item that is equal to `value`; NULL if none is. #}
{% macro position_in(items, value) %}
list_position({{ items }}, {{ value }})
{% endmacro %}

{# The seconds since 1970 of an ISO date or time; NULL for other text. With no zone, it is in UTC. #}
{% macro seconds_of(text) %}
CASE
    WHEN regexp_matches({{ text }}, ':[0-9.]+ ?[-+Z]') THEN epoch(TRY_CAST({{ text }} AS TIMESTAMPTZ))
    ELSE epoch(TRY_CAST({{ text }} AS TIMESTAMP))
END
{% endmacro %}

{# A list or an array as a list. With a `type`, its items are cast to that, or else become NULL. #}
{% macro as_list_of(items, type) %}
{{ "TRY_CAST(" ~ items ~ " AS " ~ type ~ "[])" if type else items }}
{% endmacro %}

{# The items of a list that is written as text, or NULL. The cast alone would take NumPy's ['a' 'b'] for
   one item, and None, or the dots that stand for the items that NumPy omits, for words. #}
{% macro written_items(text) %}
{% set quoted = "'(?:[^'\\\\]|\\\\.)*'|\"(?:[^\"\\\\]|\\\\.)*\"" %}
{% set item = "(?:np\\.(?:\\w+\\()?)?(" ~ quoted ~ "|True|False|None|nan|[-+]?[\\d.][-+\\d.e]*)[_)]?" %}
CASE
    WHEN {{ text }} = 'set()' THEN []
    WHEN regexp_full_match({{ text }}, {{ literal("[\\[{]\\s*(?:" ~ item ~ "[\\s,]+)*" ~ item ~ "\\s*[\\]}]") }})
        THEN TRY_CAST('[' || array_to_string(list_transform(
            regexp_extract_all({{ text }}, {{ literal(item) }}, 1),
            lambda written: if(written IN ('None', 'nan', '...'), 'NULL', written)
        ), ',') || ']' AS VARCHAR[])
    ELSE TRY_CAST(regexp_replace({{ text }}, '(?s)^\{([^:]*)\}$', '[\1]') AS VARCHAR[])
END
{% endmacro %}

{# The distinct items that two lists share. #}
{% macro shared_items(one, other) %}
list_intersect({{ one }}, {{ other }})
{% endmacro %}
