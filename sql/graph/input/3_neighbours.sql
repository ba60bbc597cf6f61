-- The edges of a complex, under the column names that the graph algorithms read.
-- Reads: edges (v0 < v1, filtration)
-- Produces: src, dst, value if lengths are wanted
-- Version: 1
SELECT
    v0 AS src,
    v1 AS dst
    {{ ", filtration AS value" if lengths }}
FROM {{ edges }} AS edges
