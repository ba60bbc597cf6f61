-- A relation in order. Spark cuts it into ranges, and sorts each in a task of its own.
-- Reads: rows
-- Version: 1
SELECT *
FROM {{ rows }} AS unsorted
ORDER BY {{ sort_keys | join(", ") }}
