-- Expressions for text that a spreadsheet would run as a formula. DuckDB only.
-- Version: 1

{% macro is_formula(text, formula, signed_number) %}
(
    regexp_matches(CAST({{ text }} AS VARCHAR), {{ literal(formula) }})
    AND NOT regexp_matches(CAST({{ text }} AS VARCHAR), {{ literal(signed_number) }})
)
{% endmacro %}
