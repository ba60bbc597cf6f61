-- The points of two tables as one relation. The numbers of the second follow those of the first.
-- Reads: the vertices of both sides (vertex, id, grp if grouped, and x1, ... or xs)
-- Produces: vertex, id (as text, for messages), grp if grouped, and x1, ... or xs
-- Version: 1
{% for side in sides %}
{{ "UNION ALL" if not loop.first }}
SELECT
    vertex + {{ 0 if loop.first else sides[0].count }} AS vertex,
    CAST(id AS STRING) AS id,
    {{ "grp," if side.group_column is not none }}
    {{ coordinates | join(", ") }}
FROM {{ side.table }} AS points
{% endfor %}
