-- The edges of the DTM filtration. Each enters at its length plus the distances to the measure of
-- its two ends, and never before those ends.
-- Reads: edges (v0 < v1, filtration, their length), vertex_values (vertex, filtration)
-- Produces: v0 < v1, filtration
-- Joins: as written
-- Version: 1
WITH weighted AS (
    SELECT
        edges.v0,
        edges.v1,
        greatest(a.filtration, b.filtration, edges.filtration + a.filtration / 2 + b.filtration / 2) AS filtration
    FROM {{ edges }} AS edges
    INNER JOIN {{ vertex_values }} AS a ON edges.v0 = a.vertex
    INNER JOIN {{ vertex_values }} AS b ON edges.v1 = b.vertex
)

SELECT *
FROM weighted
WHERE filtration <= {{ eps }}
