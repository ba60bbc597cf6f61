-- The largest nodes, which the page shows.
-- Reads: nodes (node, size, ...)
-- Produces: the same columns
-- Version: 1
SELECT *
FROM {{ nodes }} AS nodes
ORDER BY size DESC, node ASC
LIMIT {{ most }}
