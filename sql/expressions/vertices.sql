-- Expressions that turn vertex numbers back into the user's ids and groups.
-- Version: 1

{# The id of the vertex in `numbered.column`. Consecutive ids need no join. #}
{% macro id_of(vertices, column) %}
{% if vertices.first_id is none %}
at_{{ column }}.id
{% else %}
CAST(CAST(numbered.{{ column }} AS BIGINT) + {{ vertices.first_id }} AS {{ vertices.id_type }})
{% endif %}
{% endmacro %}

{# The joins that `id_of` and `group_of` need. #}
{% macro id_joins(vertices, columns) %}
{% for column in columns if vertices.first_id is none %}
INNER JOIN {{ vertices.table }} AS at_{{ column }} ON numbered.{{ column }} = at_{{ column }}.vertex
{% endfor %}
{% endmacro %}

{# The first result column of a grouped analysis, with its comma; else nothing. #}
{% macro group_of(vertices, column) %}
{% if vertices.group_column is not none %}
at_{{ column }}.grp AS {{ identifier(vertices.group_column) }},
{% endif %}
{% endmacro %}
