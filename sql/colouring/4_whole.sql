-- The kernel's input for each group that is small enough to colour in one call: its vertices, with
-- no colour yet, and its links. A link is an edge, or a vertex and a resource that it holds.
-- Reads: vertices (vertex, perhaps group_number), links (src, dst)
-- Produces: part, kind (0 a vertex and its colour, 1 a link), a, b
-- Version: 1
WITH facts AS (
    SELECT 0 AS kind, vertex AS a, -1 AS b FROM {{ vertices.table }} AS vertices
    UNION ALL
    SELECT 1 AS kind, src AS a, dst AS b FROM {{ links }} AS links
)

SELECT
    {{ group_number_of(vertices) }} AS part,
    facts.kind,
    facts.a,
    facts.b
FROM facts
{{ group_join(vertices, "facts.a") }}
{% if large_groups %}
WHERE {{ group_number_of(vertices) }} NOT IN ({{ large_groups | join(", ") }})
{% endif %}
