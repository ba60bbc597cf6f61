-- The edges of a table, view or file with the columns src and dst; distinct unless `multigraph`.
-- Loops are kept, so that a vertex with only a loop is not lost.
-- Produces: src, dst (not less than src unless directed)
-- Macro: ductda_graph(source, directed, multigraph)
-- Version: 2
WITH ductda_given AS NOT MATERIALIZED (
    SELECT
        if(directed, src, least(src, dst)) AS src,
        if(directed, dst, greatest(src, dst)) AS dst
    FROM query_table(source)
    WHERE if(src IS NULL OR dst IS NULL, error('an edge has no src or no dst'), TRUE)
)

SELECT DISTINCT src, dst FROM ductda_given WHERE multigraph IS NOT TRUE
UNION ALL
SELECT src, dst FROM ductda_given WHERE multigraph
