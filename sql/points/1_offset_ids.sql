-- Vertex numbers 0, 1, ... for points whose ids are consecutive integers.
-- Reads: points (id, ...)
-- Produces: vertex, and the columns of points
-- Version: 1
SELECT
    CAST(CAST(id AS BIGINT) - ({{ first_id }}) AS INT) AS vertex,
    *
FROM {{ points }}
