-- The given edges without those of length 0. Tables of links write 0 for "not heard". Counting such
-- a pair as an edge could certify a region that has a gap.
-- Reads: edges (v0, v1, filtration)
-- Produces: v0 < v1, filtration
-- Version: 1
SELECT
    v0,
    v1,
    filtration
FROM {{ edges }} AS given
WHERE filtration > 0
