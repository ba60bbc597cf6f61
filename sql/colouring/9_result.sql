-- A result in the user's ids. `shown`, if given, keeps only the rows to print: those in the first
-- three groups whose value in each column of `shown` is below that column's bound.
-- Reads: rows (vertex, the columns), vertices
-- Produces: the group, id, the columns
-- Version: 1
SELECT
    {{ group_of(vertices, "vertex") }}
    {{ id_of(vertices, "vertex") }} AS id,
    numbered.{{ columns | join(", numbered.") }}
FROM {{ rows }} AS numbered
{{ id_joins(vertices, ["vertex"]) }}
{% if shown %}
WHERE {{ "TRUE" if vertices.group_column is none else "at_vertex.group_number < 3" }}
    {% for column, bound in shown.items() %}
    AND numbered.{{ column }} < {{ bound }}
    {% endfor %}
ORDER BY numbered.vertex
{% endif %}
