-- How many pairs of points share a group.
-- Reads: points (group_number)
-- Produces: pairs
-- Version: 1
WITH sizes AS (
    SELECT count(*) AS points
    FROM {{ points }} AS points
    GROUP BY group_number
)

SELECT coalesce(sum({{ shifted_right("points * (points - 1)", 1) }}), 0) AS pairs
FROM sizes
