-- The edges whose higher end is in a range.
-- Reads: edges (v0, v1, filtration)
-- Produces: the same columns
-- Version: 1
SELECT *
FROM {{ edges }} AS edges
WHERE v1 BETWEEN {{ low }} AND {{ high }}
