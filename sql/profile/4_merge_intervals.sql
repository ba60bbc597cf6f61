-- Counts of the same interval merge by addition.
-- Reads: intervals (grp, axis, bucket, points)
-- Produces: the same columns, each interval once
-- Version: 1
SELECT
    grp,
    axis,
    bucket,
    CAST(sum(points) AS BIGINT) AS points
FROM {{ intervals }} AS intervals
GROUP BY grp, axis, bucket
