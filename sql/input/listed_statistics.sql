-- The same figures as statistics.sql, for points whose coordinates are one list.
-- Reads: points (xs)
-- Produces: low, high, least_magnitude; one row for each coordinate, in order
-- Version: 1
SELECT
    min(value) AS low,
    max(value) AS high,
    min(CASE WHEN value <> 0 THEN abs(value) END) AS least_magnitude
FROM (SELECT {{ item_rows("xs") }} FROM {{ points }} AS points) AS items
GROUP BY place
ORDER BY place
