-- The rows that a page holds: those around its holes, as many of each cluster and of the strays as
-- there is room for, and a sample of all. Multiples of the golden ratio pick evenly, whatever the
-- order of the rows.
-- Reads: vertices (vertex, id), corners (id), clusters and strays (vertex, cluster),
--     room (cluster, most), labels.table (labels.key, label) if there are labels
-- Produces: vertex, id, cluster, is_stray, is_sampled, label if there are labels
-- Version: 2
WITH members AS (
    SELECT vertex, cluster FROM {{ clusters }} AS clusters
    UNION ALL
    SELECT vertex, cluster FROM {{ strays }} AS strays
),

queued AS (
    SELECT
        members.vertex,
        room.most,
        row_number() OVER (
            PARTITION BY members.cluster ORDER BY members.vertex * 0.6180339887498949e0 % 1
        ) AS place
    FROM members
    INNER JOIN {{ room }} AS room ON members.cluster = room.cluster
),

listed AS (
    SELECT DISTINCT vertex FROM queued
    WHERE place <= most
),

marked AS (
    SELECT
        vertices.vertex,
        vertices.id,
        clusters.cluster,
        strays.vertex IS NOT NULL AS is_stray,
        coalesce(clusters.vertex * 0.6180339887498949e0 % 1 < {{ share }}, FALSE) AS is_sampled
    FROM {{ vertices }} AS vertices
    LEFT JOIN {{ clusters }} AS clusters ON vertices.vertex = clusters.vertex
    LEFT JOIN {{ strays }} AS strays ON vertices.vertex = strays.vertex
)

SELECT
    marked.*
    {% if labels %}
    , labels.label
    {% endif %}
FROM marked
LEFT JOIN listed ON marked.vertex = listed.vertex
LEFT JOIN {{ corners }} AS corners ON marked.id = corners.id
{% if labels %}
INNER JOIN {{ labels.table }} AS labels ON marked.id = labels.{{ labels.key }}
{% endif %}
WHERE marked.is_sampled OR listed.vertex IS NOT NULL OR corners.id IS NOT NULL
ORDER BY marked.vertex
