-- The rows of each node.
-- Reads: rows (vertex, site, stratum), parts (label, site, stratum), nodes (node, label)
-- Produces: node, vertex
-- Joins: as written
-- Version: 1
SELECT
    nodes.node,
    placed.vertex
FROM {{ rows }} AS placed
INNER JOIN {{ parts }} AS parts ON placed.site = parts.site AND placed.stratum = parts.stratum
INNER JOIN {{ nodes }} AS nodes ON parts.label = nodes.label
