-- The size of each cluster: its rows, its distinct points, and those of them that are not included
-- already. No set can use more than k.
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
