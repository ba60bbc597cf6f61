-- The links between shown nodes; of very many, those that share the most rows.
-- Reads: links (src, dst, shared), shown (node)
-- Produces: src, dst
-- Version: 1
SELECT
    links.src,
    links.dst
FROM {{ links }} AS links
INNER JOIN {{ shown }} AS one ON links.src = one.node
INNER JOIN {{ shown }} AS other ON links.dst = other.node
ORDER BY links.shared DESC, links.src ASC, links.dst ASC
LIMIT {{ most }}
