-- The links between the nodes that are left, by their numbers.
-- Reads: links (src, dst, shared) between labels, nodes (node, label)
-- Produces: src < dst, shared
-- Version: 1
SELECT
    one.node AS src,
    other.node AS dst,
    links.shared
FROM {{ links }} AS links
INNER JOIN {{ nodes }} AS one ON links.src = one.label
INNER JOIN {{ nodes }} AS other ON links.dst = other.label
WHERE one.node - other.node < 0
