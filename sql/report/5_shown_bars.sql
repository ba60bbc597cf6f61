-- The bars that a page shows: those that stand out, then the longest of each dimension.
-- Reads: judged (dim, birth, death, cycle, stands_out)
-- Produces: the columns of judged
-- Version: 1
SELECT *
FROM {{ judged }} AS judged
WHERE dim = {{ dim }}
ORDER BY stands_out DESC, birth - least(death, {{ eps }}), birth ASC
LIMIT {{ most }}
