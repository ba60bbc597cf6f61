-- A batch of sources, each with one path to itself.
-- Reads: sources (vertex, place, scale)
-- Produces: source, scale, vertex, paths
-- Version: 1
SELECT
    vertex AS source,
    scale,
    vertex,
    1e0 AS paths
FROM {{ sources }} AS sources
WHERE place >= {{ start }} AND place < {{ start + size }}
