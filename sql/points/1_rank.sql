-- Numbers rows 0, 1, ... in the order of some columns. Spark would run this in a single task, so it
-- uses the files in sql/spark instead.
-- Reads: rows
-- Produces: the number, and the columns of rows
-- Version: 1
SELECT
    CAST(row_number() OVER (ORDER BY {{ sort_keys | join(", ") }}) - 1 AS INT) AS {{ number_column }},
    *
FROM {{ rows }} AS unranked
