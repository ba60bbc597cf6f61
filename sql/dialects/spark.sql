-- The few expressions that DuckDB and Spark spell differently, as Spark spells them.
-- Version: 1

{% macro list_of(items) %}
array({{ items | join(", ") }})
{% endmacro %}

{# A number in [0, 1) that depends only on the items. #}
{% macro uniform(items) %}
(shiftrightunsigned(xxhash64({{ items | join(", ") }}), 11) / 9007199254740992e0)
{% endmacro %}

{# One 64-bit number that stands for the items. #}
{% macro hashed(items) %}
xxhash64({{ items | join(", ") }})
{% endmacro %}
