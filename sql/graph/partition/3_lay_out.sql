-- The edges with each part in one of Spark's tasks, and so in one file. To DuckDB the hint is a comment.
-- Reads: edges (src, dst, perhaps value, part)
-- Produces: src, dst, value if there is one
-- Version: 1
SELECT src, dst{{ ", value" if valued }}
FROM (
    SELECT /*+ REPARTITION_BY_RANGE({{ parts }}, part) */ *
    FROM {{ edges }} AS edges
) AS laid_out
