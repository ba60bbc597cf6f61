-- The few expressions that DuckDB and Spark spell differently, as DuckDB spells them.
-- Version: 1

{% macro list_of(items) %}
list_value({{ items | join(", ") }})
{% endmacro %}

{# A number in [0, 1) that depends only on the items. #}
{% macro uniform(items) %}
((hash(hash({{ items | join(", ") }})) >> 11) / 9007199254740992e0)
{% endmacro %}

{# One 64-bit number that stands for the items. #}
{% macro hashed(items) %}
hash(hash({{ items | join(", ") }}))
{% endmacro %}
