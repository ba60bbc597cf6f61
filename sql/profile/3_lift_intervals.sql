-- Each value as a count of 1 in its interval of length eps.
-- Reads: coordinates (grp, axis, value)
-- Produces: grp, axis, bucket, points
-- Version: 1
SELECT
    grp,
    axis,
    {{ interval_of("value", eps) }} AS bucket,
    1 AS points
FROM {{ coordinates }} AS coordinates
