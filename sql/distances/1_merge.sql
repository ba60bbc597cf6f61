-- Each pair once, at the least length given for it in either direction. Loops and infinite lengths
-- are dropped. Adding 0 turns -0 into 0.
-- Reads: edges (src, dst, value)
-- Produces: v0 < v1, filtration
-- Version: 1
SELECT
    least(src, dst) AS v0,
    greatest(src, dst) AS v1,
    min(value) + 0e0 AS filtration
FROM {{ edges }} AS given
WHERE src <> dst AND value <= {{ longest }}
GROUP BY least(src, dst), greatest(src, dst)
