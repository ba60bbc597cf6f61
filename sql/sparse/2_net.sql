-- The points whose radius is above a bound. No two of a group are nearer than that.
-- Reads: radii (vertex, radius)
-- Produces: vertex, radius
-- Version: 1
SELECT
    vertex,
    radius
FROM {{ radii }} AS radii
WHERE radius > {{ low }}
