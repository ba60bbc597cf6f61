-- The first pair of vertices that has more than one edge, if there is one.
-- Reads: edges (src, dst)
-- Produces: src, dst
-- Version: 1
SELECT
    src,
    dst
FROM {{ edges }} AS edges
GROUP BY src, dst
HAVING count(*) > 1
ORDER BY src, dst
LIMIT 1
