-- The simplices of one dimension in the user's ids.
-- Reads: simplices (v0, ..., filtration), vertices
-- Produces: the group if any, dim, vertices (ascending), filtration
-- Version: 2
SELECT
    {{ group_of(vertices, "v0") }}
    {{ columns | length - 1 }} AS dim,
    {{ "array_sort" if not vertices.in_id_order }}({{ list_function() }}(
        {% for column in columns %}
        {{ id_of(vertices, column) }}{{ "," if not loop.last }}
        {% endfor %}
    )) AS vertices,
    numbered.filtration
FROM {{ simplices }} AS numbered
{{ id_joins(vertices, columns) }}
