-- Given lengths without the zeros. Tables of links write 0 for "not heard", and to believe such a
-- pair could certify a gap.
-- Reads: edges (v0, v1, filtration)
-- Produces: v0 < v1, filtration
-- Version: 1
SELECT
    v0,
    v1,
    filtration
FROM {{ edges }} AS given
WHERE filtration > 0
