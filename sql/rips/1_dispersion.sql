-- How badly each axis spreads the points: cut it into intervals of length eps, count the points in
-- each, and sum the squares. That is the number of pairs which this axis alone cannot tell apart.
-- Reads: coordinates (axis, value), one row for each point and axis
-- Produces: axis, intervals, non_dispersion
-- Version: 1
WITH interval_counts AS (
    SELECT
        axis,
        count(*) AS points
    FROM {{ coordinates }} AS coordinates
    GROUP BY axis, {{ interval_of("value", eps) }}
)

SELECT
    axis,
    count(*) AS intervals,
    CAST(sum(points * points) AS BIGINT) AS non_dispersion
FROM interval_counts
GROUP BY axis
