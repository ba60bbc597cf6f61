-- Expressions that the point macros of sql/macros share. DuckDB only.
-- Version: 2

{# The macro's argument `metric`, with its default. Correlation is cosine on centred rows. #}
{% macro metric_argument() %}
replace(coalesce(metric, 'euclidean'), 'correlation', 'cosine')
{% endmacro %}

{# The name of one of two tables, as the metric asks. The query behind the other is never planned. #}
{% macro by_metric(of_sets, of_coordinates) %}
query_table(if(metric = 'jaccard', '{{ of_sets }}', '{{ of_coordinates }}'))
{% endmacro %}

{# Between the rows `a` and `b`, whose `xs` list the numbers of their items. #}
{% macro set_distance() %}
{{ jaccard_of("len(a.xs) + len(b.xs)", "len(list_intersect(a.xs, b.xs))") }}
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
