-- A slab with more than `size` visitors is searched in several parts, each with a share of them.
-- Reads: visits (slab, vertex)
-- Produces: slab, shares, and a row for each share that has visitors: share, part
-- Version: 1
WITH counted AS (
    SELECT
        slab,
        CAST(ceil(count(*) / {{ size }}) AS BIGINT) AS shares
    FROM {{ visits }} AS visits
    GROUP BY slab
),

shared AS (
    SELECT DISTINCT
        counted.slab,
        counted.shares,
        CAST(floor({{ uniform(["visits.vertex", "1"]) }} * counted.shares) AS BIGINT) AS share
    FROM {{ visits }} AS visits
    INNER JOIN counted ON visits.slab = counted.slab
)

SELECT
    slab,
    shares,
    share,
    CAST(slab AS BIGINT) * 2147483648 + share AS part
FROM shared
