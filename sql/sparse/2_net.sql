-- The points whose radius is above `low`. No two of them in one group are nearer than `low`.
-- Reads: radii (vertex, radius)
-- Produces: vertex, radius
-- Version: 1
SELECT
    vertex,
    radius
FROM {{ radii }} AS radii
WHERE radius > {{ low }}
