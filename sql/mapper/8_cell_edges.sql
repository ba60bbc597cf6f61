-- The edges between sites, once for each cell that has rows of both. Their components are the nodes.
-- Reads: edges (src, dst) between sites, units (vertex, cell, site)
-- Produces: src, dst, which are units
-- Joins: as written
-- Version: 1
SELECT
    one.vertex AS src,
    other.vertex AS dst
FROM {{ edges }} AS edges
INNER JOIN {{ units }} AS one ON edges.src = one.site
INNER JOIN {{ units }} AS other ON edges.dst = other.site AND one.cell = other.cell
