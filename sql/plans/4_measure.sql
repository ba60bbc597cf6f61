-- The edges among the pairs that a plan has proposed: those whose exact distance is at most eps.
-- Reads: pairs (v0 < v1), firsts and seconds (vertex, and x1, ... or xs), which hold v0 and v1
-- Produces: v0 < v1, filtration (their distance)
-- Joins: as written
-- Version: 1
WITH measured AS (
    SELECT
        pairs.v0,
        pairs.v1,
        {{ distance(metric) | indent(8) }} AS filtration
    FROM {{ pairs }} AS pairs
    INNER JOIN {{ firsts }} AS a ON pairs.v0 = a.vertex
    INNER JOIN {{ seconds }} AS b ON pairs.v1 = b.vertex
    OFFSET 0 -- Keeps the filter out of the join, where each distance would be computed twice.
)

SELECT
    v0,
    v1,
    filtration
FROM measured
WHERE filtration <= {{ eps }}
