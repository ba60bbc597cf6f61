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
