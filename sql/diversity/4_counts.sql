-- The size of each cluster, counted in three ways: its rows, its distinct points, and its distinct
-- points that the user has not already included. Each count stops at k, the most that a set can
-- use.
-- Reads: assigned (vertex, centre, point, copy_number), included (vertex)
-- Produces: centre, members, points, free
-- Version: 2
WITH fixed AS (
    SELECT DISTINCT assigned.point
    FROM {{ assigned }} AS assigned
    INNER JOIN {{ included }} AS included ON assigned.vertex = included.vertex
)

SELECT
    assigned.centre,
    least(count(*), {{ k }}) AS members,
    least(count(*) FILTER (WHERE assigned.copy_number = 1), {{ k }}) AS points,
    least(count(*) FILTER (WHERE assigned.copy_number = 1 AND fixed.point IS NULL), {{ k }}) AS free
FROM {{ assigned }} AS assigned
LEFT JOIN fixed ON assigned.point = fixed.point
GROUP BY assigned.centre
