-- Each pair of neighbours once, with the number of arcs between them.
-- Reads: edges (src, dst)
-- Produces: src < dst, arcs
-- Version: 1
SELECT
    least(src, dst) AS src,
    greatest(src, dst) AS dst,
    count(*) AS arcs
FROM {{ edges }} AS edges
GROUP BY 1, 2
