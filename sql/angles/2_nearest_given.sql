-- The k nearest landmarks of each row, where the distances are given. A landmark is its own nearest.
-- Reads: edges (v0 < v1, filtration), vertices and landmarks (vertex, id), joined (vertex, of a
--     landmark), asked (vertex, of a row)
-- Produces: vertex, neighbour (as numbered among the landmarks), position (from 0), distance
-- Version: 1
WITH anchors AS (
    SELECT
        vertices.vertex,
        landmarks.vertex AS neighbour
    FROM {{ joined }} AS joined
    INNER JOIN {{ landmarks }} AS landmarks ON joined.vertex = landmarks.vertex
    INNER JOIN {{ vertices }} AS vertices ON landmarks.id = vertices.id
),

arcs AS (
    SELECT v0 AS vertex, v1 AS other, filtration AS distance FROM {{ edges }} AS edges
    UNION ALL
    SELECT v1 AS vertex, v0 AS other, filtration AS distance FROM {{ edges }} AS edges
    UNION ALL
    SELECT vertex, vertex AS other, 0e0 AS distance FROM anchors
),

ranked AS (
    SELECT
        arcs.vertex,
        anchors.neighbour,
        row_number() OVER (PARTITION BY arcs.vertex ORDER BY arcs.distance, anchors.neighbour) - 1 AS position,
        arcs.distance
    FROM arcs
    INNER JOIN anchors ON arcs.other = anchors.vertex
    WHERE arcs.vertex IN (SELECT asked.vertex FROM {{ asked }} AS asked)
)

SELECT *
FROM ranked
WHERE position < {{ k }}
