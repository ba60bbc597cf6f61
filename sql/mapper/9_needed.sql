-- Leaves out each node whose rows are all in one other node; of equal nodes, the first stays.
-- That loses no row, no piece and no loop.
-- Reads: nodes (label, size, ...), links (src, dst, shared)
-- Produces: the columns of nodes
-- Version: 1
WITH contained AS (
    SELECT DISTINCT links.src AS label
    FROM {{ links }} AS links
    INNER JOIN {{ nodes }} AS own ON links.src = own.label AND links.shared = own.size
    INNER JOIN {{ nodes }} AS other ON links.dst = other.label
    WHERE other.size > own.size OR other.label < own.label
)

SELECT nodes.*
FROM {{ nodes }} AS nodes
LEFT JOIN contained ON nodes.label = contained.label
WHERE contained.label IS NULL
