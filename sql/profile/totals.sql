-- How many points and groups a profile covers.
-- Reads: moments (axis, n)
-- Produces: points, group_count
-- Version: 1
SELECT
    CAST(sum(n) AS BIGINT) AS points,
    count(*) AS group_count
FROM {{ moments }} AS moments
WHERE axis = 1
