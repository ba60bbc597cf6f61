-- The few expressions that DuckDB and Spark spell differently, as Spark spells them.
-- Version: 1

{# The function that makes a list of its arguments. #}
{% macro list_function() %}
array
{% endmacro %}

{# A number in [0, 1) that depends only on the items. #}
{% macro uniform(items) %}
(shiftrightunsigned(xxhash64({{ items | join(", ") }}), 11) / 9007199254740992e0)
{% endmacro %}

{# One 64-bit number that stands for the items. #}
{% macro hashed(items) %}
xxhash64({{ items | join(", ") }})
{% endmacro %}

{# Equal for two values exactly when they lie in the same interval; at length 0, each has its own.
   Spark's floor gives a BIGINT, which a far value does not fit. #}
{% macro interval_of(value, length) %}
CASE
    WHEN {{ length }} = 0 THEN {{ value }}
    WHEN abs({{ value }} / {{ length }}) < 1e18 THEN CAST(floor({{ value }} / {{ length }}) AS DOUBLE)
    ELSE {{ value }} / {{ length }}
END
{% endmacro %}

{# A list's item, counted from 1. #}
{% macro item_of(items, position) %}
element_at({{ items }}, {{ position }})
{% endmacro %}

{# As item_of, but NULL past the list's end. #}
{% macro item_or_null(items, position) %}
try_element_at({{ items }}, {{ position }})
{% endmacro %}

{% macro item_count(items) %}
array_size({{ items }})
{% endmacro %}

{# In a SELECT list: one row for each item, with the columns `place` (from 0) and `value`. #}
{% macro item_rows(items) %}
posexplode({{ items }}) AS (place, value)
{% endmacro %}

{# The list of `term`, an expression in `item`, for each item. #}
{% macro each_item(items, term) %}
transform({{ items }}, item -> {{ term }})
{% endmacro %}

{# The list of `term`, an expression in {0}, {1}, ..., at each place of equally long lists. #}
{% macro each_place(lists, term) %}
transform(
    {{ lists[0] }},
    (item, place) -> {{ term.format("item", lists[1] ~ "[place]", lists[-1] ~ "[place]") }}
)
{% endmacro %}

{# The sum of a list, from its first item to its last. #}
{% macro sum_in_order(items) %}
aggregate({{ items }}, 0e0, (total, addend) -> total + addend)
{% endmacro %}

{% macro greatest_item(items) %}
array_max({{ items }})
{% endmacro %}

{# The inner product of two lists, in any order of summing. #}
{% macro inner_product(one, other) %}
{{ sum_in_order(each_place([one, other], "{0} * {1}")) }}
{% endmacro %}

{# The whole part of the quotient of two integers. #}
{% macro quotient(dividend, divisor) %}
(({{ dividend }}) DIV ({{ divisor }}))
{% endmacro %}

{% macro exclusive_or(one, other) %}
(({{ one }}) ^ ({{ other }}))
{% endmacro %}

{# After the word array, Spark reads >> as the end of two types. #}
{% macro shifted_right(value, bits) %}
shiftright({{ value }}, {{ bits }})
{% endmacro %}

{# An aggregate: the list of `value` in the order of `place`. #}
{% macro list_by(value, place) %}
transform(array_sort(collect_list(struct({{ place }}, {{ value }}))), placed -> placed.{{ value }})
{% endmacro %}

{# The position, from 1, of a list's first item that is equal to `value`; NULL if none is. #}
{% macro position_in(items, value) %}
nullif(array_position({{ items }}, {{ value }}), 0)
{% endmacro %}

{# The seconds since 1970 of an ISO date or time; NULL for other text. With no zone, it is in UTC. #}
{% macro seconds_of(text) %}
CASE
    WHEN regexp_like({{ text }}, ':[0-9.]+ ?[-+Z]') THEN CAST(TRY_CAST({{ text }} AS TIMESTAMP) AS DOUBLE)
    ELSE timestampdiff(
        MICROSECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', TRY_CAST(replace({{ text }}, '/', '-') AS TIMESTAMP_NTZ)
    ) / 1e6
END
{% endmacro %}

{# A list or an array as a list. With a `type`, its items are cast to that, or else become NULL. #}
{% macro as_list_of(items, type) %}
{% if type %}
transform(
    {{ items }}, item -> TRY_CAST(item AS {{ type }})
)
{% else %}
{{ items }}
{% endif %}
{% endmacro %}

{# The items of a list that is written as text with commas and quotes, or NULL. #}
{% macro written_items(text) %}
from_json({{ text }}, 'ARRAY<STRING>')
{% endmacro %}

{# The distinct items that two lists share. #}
{% macro shared_items(one, other) %}
array_intersect({{ one }}, {{ other }})
{% endmacro %}
