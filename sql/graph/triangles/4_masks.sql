-- Each vertex's higher neighbours between `low` and `high`, as a bit mask for each block of 32
-- places. The hubs have the highest places, so one mask often holds many edges.
-- Reads: edges (v0 < v1, filtration: the number of arcs)
-- Produces: place, block_start, neighbours, mutual (those of them with an arc each way)
-- Version: 1
SELECT
    v0 AS place,
    v1 - v1 % 32 AS block_start,
    bit_or(CAST(power(2, v1 % 32) AS BIGINT)) AS neighbours,
    bit_or(CAST(power(2, v1 % 32) AS BIGINT) * (filtration - 1)) AS mutual
FROM {{ edges }} AS edges
WHERE v1 BETWEEN {{ low }} AND {{ high }}
GROUP BY 1, 2
