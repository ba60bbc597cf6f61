-- Each source at distance 0 from itself.
-- Reads: sources (vertex)
-- Produces: source, vertex, distance, changed
-- Version: 1
SELECT
    vertex AS source,
    vertex,
    0e0 AS distance,
    TRUE AS changed
FROM {{ sources }} AS sources
