-- Puts each part's edges in one Spark task, and so in one file. DuckDB reads the hint as a comment.
-- Reads: edges (src, dst, the carried columns, part)
-- Produces: src, dst, the carried columns
-- Version: 2
SELECT {{ (["src", "dst"] + carried) | join(", ") }}
FROM (
    SELECT /*+ REPARTITION_BY_RANGE({{ parts }}, part) */ *
    FROM {{ edges }} AS edges
) AS laid_out
