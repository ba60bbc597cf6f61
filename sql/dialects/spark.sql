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
