-- Puts each part's edges in one Spark task, and so in one file. DuckDB reads the hint as a comment.
-- Reads: edges (src, dst, perhaps value, part)
-- Produces: src, dst, value if there is one
-- Version: 1
SELECT src, dst{{ ", value" if valued }}
FROM (
    SELECT /*+ REPARTITION_BY_RANGE({{ parts }}, part) */ *
    FROM {{ edges }} AS edges
) AS laid_out
