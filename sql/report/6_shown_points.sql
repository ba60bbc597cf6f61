-- The rows that a page holds: those around its holes; as many of each cluster, of the strays and of
-- the rows set aside as there is room for; and a sample of all. Multiples of the golden ratio pick
-- evenly, whatever the order of the rows.
-- Reads: vertices (vertex, id), corners (id), clusters (vertex, cluster), set_aside (vertex),
--     room (cluster, most), labels.table (labels.key, label) if there are labels
-- Produces: vertex, id, cluster, is_stray, is_set_aside, is_sampled, label if there are labels
-- Version: 3
WITH labelled AS (
    SELECT vertex, coalesce(cluster, {{ stray_number }}) AS cluster FROM {{ clusters }} AS clusters
),

members AS (
    SELECT vertex, cluster FROM labelled
    UNION ALL
    SELECT vertex, {{ set_aside_number }} AS cluster FROM {{ set_aside }} AS set_aside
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
        coalesce(clusters.cluster = {{ stray_number }}, FALSE) AS is_stray,
        set_aside.vertex IS NOT NULL AS is_set_aside,
        coalesce(clusters.vertex * 0.6180339887498949e0 % 1 < {{ share }}, FALSE) AS is_sampled
    FROM {{ vertices }} AS vertices
    LEFT JOIN labelled AS clusters ON vertices.vertex = clusters.vertex
    LEFT JOIN {{ set_aside }} AS set_aside ON vertices.vertex = set_aside.vertex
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
