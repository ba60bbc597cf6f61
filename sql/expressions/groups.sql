-- Expressions that look up a vertex's group. Input with no groups needs no join.
-- Version: 1

{# The join that `group_number_of` needs. #}
{% macro group_join(vertices, vertex) %}
{% if vertices.group_column is not none %}
INNER JOIN {{ vertices.table }} AS members ON {{ vertex }} = members.vertex
{% endif %}
{% endmacro %}

{# The cast keeps ORDER BY and GROUP BY from reading the 0 as a column's position. #}
{% macro group_number_of(vertices) %}
{{ "CAST(0 AS INT)" if vertices.group_column is none else "members.group_number" }}
{% endmacro %}
