-- The edges of a table, view or file with the columns src and dst, each once. Loops stay, so that
-- their vertices do.
-- Produces: src, dst (not less than src unless directed)
-- Macro: ductda_graph(source, directed)
-- Version: 1
SELECT DISTINCT
    if(directed, given.src, least(given.src, given.dst)) AS src,
    if(directed, given.dst, greatest(given.src, given.dst)) AS dst
FROM query_table(source) AS given
WHERE if(given.src IS NULL OR given.dst IS NULL, error('an edge has no src or no dst'), TRUE)
