-- The rows that two nodes share, in both directions.
-- Reads: parts (label, site, stratum, size)
-- Produces: src, dst, shared
-- Version: 1
SELECT
    one.label AS src,
    other.label AS dst,
    CAST(sum(one.size) AS BIGINT) AS shared
FROM {{ parts }} AS one
INNER JOIN {{ parts }} AS other ON one.site = other.site AND one.stratum = other.stratum
WHERE one.label - other.label <> 0
GROUP BY one.label, other.label
