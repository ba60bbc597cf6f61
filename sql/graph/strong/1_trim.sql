-- Drops edges that cannot be on a cycle. An edge stays only if some edge enters its start and some
-- edge leaves its end.
-- Reads: edges (src, dst)
-- Produces: src, dst
-- Version: 1
SELECT
    edges.src,
    edges.dst
FROM {{ edges }} AS edges
WHERE
    edges.src IN (SELECT entering.dst FROM {{ edges }} AS entering)
    AND edges.dst IN (SELECT leaving.src FROM {{ edges }} AS leaving)
