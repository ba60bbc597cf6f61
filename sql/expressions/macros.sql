-- Expressions that the point macros of sql/macros share. DuckDB only.
-- Version: 1

{# The macro's argument `metric`, with its default. #}
{% macro metric_argument() %}
coalesce(metric, 'euclidean')
{% endmacro %}

{# The argument `eps`. Compared with NULL, a whole query would be optimised away with its checks. #}
{% macro eps_argument() %}
coalesce(CAST(eps AS DOUBLE), 0)
{% endmacro %}

{# The text that an expression gives, quoted as a column's name; NULL stays NULL. #}
{% macro quoted_name(text) %}
'"' || replace(CAST({{ text }} AS VARCHAR), '"', '""') || '"'
{% endmacro %}

{# A bound on `list_distance`, raised to allow for rounding, underflow and overflow. #}
{% macro with_margin(length) %}
if({{ length }} < 1e150, {{ length }} * (1 + 1e-9) + 1e-140, CAST('inf' AS DOUBLE))
{% endmacro %}

{# A macro's result: `grp` under the name of the group column, if there is one, then `columns`. #}
{% macro with_group_first(rows, columns) %}
FROM query('SELECT ' || CASE
    WHEN group_column IS NULL THEN ''
    WHEN lower(group_column) IN ('{{ columns | join("', '") }}')
        THEN error('the result has its own column ' || group_column || '; rename the group column in a view')
    ELSE 'grp AS ' || {{ quoted_name("group_column") }} || ', '
END || '{{ columns | join(", ") }} FROM {{ rows }}')
{% endmacro %}
