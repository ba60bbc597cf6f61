-- The Vietoris-Rips complex up to dimension max_dim. With NULL, it goes on until a dimension is
-- empty. It raises as rips/6_raise does, but with each simplex's vertices in one list.
-- Produces: dim, vertices (ascending), filtration
-- Macro: rips(source, eps, max_dim := 2)
-- Version: 1
WITH RECURSIVE ductda_read AS MATERIALIZED (
    SELECT id
    FROM ductda_points(source, eps)
    WHERE if(max_dim < 0, error('max_dim must be 0 or more, or NULL for all'), TRUE)
),

ductda_edges AS MATERIALIZED (
    FROM rips_edges(source, eps)
    WHERE max_dim IS NULL OR max_dim >= 1
),

ductda_raised (dim, vertices, filtration) AS (
    SELECT
        1 AS dim,
        [src, dst] AS vertices,
        distance AS filtration
    FROM ductda_edges
    UNION ALL
    SELECT
        front.dim + 1 AS dim,
        list_append(front.vertices, closing.dst) AS vertices,
        greatest(front.filtration, back.filtration, closing.distance) AS filtration
    FROM ductda_raised AS front
    INNER JOIN ductda_raised AS back ON front.vertices[2:] = back.vertices[:-2]
    INNER JOIN ductda_edges AS closing
        ON front.vertices[1] = closing.src AND back.vertices[-1] = closing.dst
    WHERE max_dim IS NULL OR (front.dim < max_dim AND back.dim < max_dim)
)

SELECT
    0 AS dim,
    [id] AS vertices,
    0e0 AS filtration
FROM ductda_read
UNION ALL
FROM ductda_raised
