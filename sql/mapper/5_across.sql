-- The pairs of sites that have rows within eps of each other.
-- Reads: pairs (src, dst, is_inside), labels (vertex, label: its site)
-- Produces: src < dst
-- Joins: as written
-- Version: 1
SELECT DISTINCT
    least(one.label, other.label) AS src,
    greatest(one.label, other.label) AS dst
FROM {{ pairs }} AS pairs
INNER JOIN {{ labels }} AS one ON pairs.src = one.vertex
INNER JOIN {{ labels }} AS other ON pairs.dst = other.vertex
WHERE NOT pairs.is_inside
