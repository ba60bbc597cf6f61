-- How many rows are in some node.
-- Reads: parts (label, site, stratum, size), nodes (label)
-- Produces: total
-- Version: 1
SELECT coalesce(sum(size), 0) AS total
FROM (
    SELECT DISTINCT
        parts.site,
        parts.stratum,
        parts.size
    FROM {{ parts }} AS parts
    INNER JOIN {{ nodes }} AS nodes ON parts.label = nodes.label
) AS pieces
