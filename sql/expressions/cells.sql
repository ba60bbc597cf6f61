-- Expressions that read values from the cells of an input. DuckDB only.
-- Version: 1

{# The number that a cell of text spells, or NULL. #}
{% macro number_in(cell, decimal_mark) %}
{% if decimal_mark == "," %}
{# Beside decimal commas, a point may mark thousands, so it is no number. #}
TRY_CAST(translate({{ cell }}, ',._', '.??') AS DOUBLE)
{% else %}
{# DuckDB would read 1_0 as 10. #}
TRY_CAST(CASE WHEN NOT contains({{ cell }}, '_') THEN {{ cell }} END AS DOUBLE)
{% endif %}
{% endmacro %}

{# A list's items at these positions, from 1; with none, all. As text, they are one constant. #}
{% macro items_at(items, positions) %}
{% if positions %}
list_select({{ items }}, CAST('{{ positions }}' AS BIGINT[]))
{% else %}
{{ items }}
{% endif %}
{% endmacro %}
