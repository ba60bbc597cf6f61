-- The distinct edges of a table, view or file with the columns src and dst. Loops are kept, so that
-- a vertex with only a loop is not lost.
-- Produces: src, dst (not less than src unless directed)
-- Macro: ductda_graph(source, directed)
-- Version: 1
SELECT DISTINCT
    if(directed, src, least(src, dst)) AS src,
    if(directed, dst, greatest(src, dst)) AS dst
FROM query_table(source)
WHERE if(src IS NULL OR dst IS NULL, error('an edge has no src or no dst'), TRUE)
