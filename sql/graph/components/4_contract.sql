-- The edges that are left between different roots.
-- Reads: edges (src, dst), labels (vertex, label)
-- Produces: src < dst
-- Joins: as written
-- Version: 1
SELECT DISTINCT
    least(one.label, other.label) AS src,
    greatest(one.label, other.label) AS dst
FROM {{ edges }} AS edges
INNER JOIN {{ labels }} AS one ON edges.src = one.vertex
INNER JOIN {{ labels }} AS other ON edges.dst = other.vertex
WHERE one.label - other.label <> 0
