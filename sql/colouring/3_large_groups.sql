-- The groups that are too large to colour in one call of the kernel.
-- Reads: vertices (vertex, perhaps group_number), links (src, dst)
-- Produces: group_number, first_vertex, last_vertex
-- Version: 1
WITH weighed AS (
    SELECT vertex, 1 AS weight FROM {{ vertices.table }} AS vertices
    UNION ALL
    SELECT src AS vertex, {{ link_weight }} AS weight FROM {{ links }} AS links
)

SELECT
    {{ group_number_of(vertices) }} AS group_number,
    min(weighed.vertex) AS first_vertex,
    max(weighed.vertex) AS last_vertex
FROM weighed
{{ group_join(vertices, "weighed.vertex") }}
GROUP BY 1
HAVING sum(weighed.weight) > {{ part_size }}
ORDER BY 1
