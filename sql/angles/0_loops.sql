-- The first few loops, numbered in the report's order: those that stand out, then the longest.
-- Reads: judged (dim, birth, death, stands_out, cycle)
-- Produces: loop (from 0), birth, death, stands_out, cycle
-- Version: 1
SELECT
    CAST(row_number() OVER (
        ORDER BY stands_out DESC, birth - least(death, {{ eps }}) ASC, birth ASC, cycle ASC
    ) - 1 AS INT) AS loop,
    birth,
    death,
    stands_out,
    cycle
FROM {{ judged }} AS judged
WHERE dim = 1
ORDER BY loop
LIMIT {{ most }}
