-- The pairs within one stratum. Their components are the sites.
-- Reads: pairs (src, dst, is_inside)
-- Produces: src, dst
-- Version: 1
SELECT
    src,
    dst
FROM {{ pairs }} AS pairs
WHERE is_inside
