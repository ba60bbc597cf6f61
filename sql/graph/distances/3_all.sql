-- Each source with each vertex of its group; one that it does not reach is infinitely far.
-- Reads: sources and members (vertex, group_number), states (source, vertex, distance)
-- Produces: source, vertex, distance
-- Version: 1
SELECT
    sources.vertex AS source,
    members.vertex,
    coalesce(states.distance, CAST('inf' AS DOUBLE)) AS distance
FROM {{ sources }} AS sources
INNER JOIN {{ members }} AS members ON sources.group_number = members.group_number
LEFT JOIN {{ states }} AS states
    ON sources.vertex = states.source AND members.vertex = states.vertex
