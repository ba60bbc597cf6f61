-- Edges whose lengths do not matter, each with the length 1.
-- Reads: edges (src, dst)
-- Produces: src, dst, value
-- Version: 1
SELECT
    src,
    dst,
    1e0 AS value
FROM {{ edges }} AS edges
