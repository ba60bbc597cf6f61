-- Removes the edge with the highest betweenness. Values that differ only by rounding count as tied,
-- and of tied edges the one with the least (src, dst) is removed. Its repeats stay.
-- Reads: scores (src, dst, betweenness)
-- Produces: src, dst
-- Version: 2
WITH highest AS (
    SELECT
        src,
        dst
    FROM {{ scores }} AS scores
    WHERE betweenness >= (SELECT max(every.betweenness) * (1 - 1e-9) FROM {{ scores }} AS every)
    ORDER BY src, dst
    LIMIT 1
)

SELECT src, dst FROM {{ scores }} AS scores
EXCEPT ALL
SELECT src, dst FROM highest
