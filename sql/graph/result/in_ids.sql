-- A result with the user's ids in place of vertex numbers.
-- Reads: rows, vertices
-- Produces: the group if any, the `ids` under their new names, the `values`
-- Version: 1
SELECT
    {{ group_of(vertices, ids | first) }}
    {% for column, name in ids.items() %}
    {{ ", " if not loop.first }}{{ id_of(vertices, column) }} AS {{ name }}
    {% endfor %}
    {% for column in values %}
    , numbered.{{ column }}
    {% endfor %}
FROM {{ rows }} AS numbered
{{ id_joins(vertices, ids) }}
