-- Each source with each vertex of its group; one that it does not reach is infinitely far.
-- Reads: sources and members (vertex, group_number), states (source, vertex, distance), and
-- perhaps tree (source, vertex, via)
-- Produces: source, vertex, distance, via if there is a tree
-- Version: 2
SELECT
    sources.vertex AS source,
    members.vertex,
    coalesce(states.distance, CAST('inf' AS DOUBLE)) AS distance
    {{ ", tree.via" if tree }}
FROM {{ sources }} AS sources
INNER JOIN {{ members }} AS members ON sources.group_number = members.group_number
LEFT JOIN {{ states }} AS states
    ON sources.vertex = states.source AND members.vertex = states.vertex
{% if tree %}
LEFT JOIN {{ tree }} AS tree ON sources.vertex = tree.source AND members.vertex = tree.vertex
{% endif %}
