-- Each point's radius, which is at least its distance from the points before it in the
-- farthest-first order. Of several points in one place, the first is the original; the others are
-- copies, with radius 0.
-- Reads: points (vertex, group_number if grouped, the coordinates), taken (vertex, distance)
-- Produces: vertex, original, radius
-- Version: 1
WITH placed AS (
    SELECT
        points.vertex,
        taken.distance,
        first_value(points.vertex) OVER (
            PARTITION BY {% for column in place %}points.{{ column }}{{ ", " if not loop.last }}{% endfor %}

            ORDER BY taken.distance DESC, points.vertex ASC
        ) AS original
    FROM {{ points }} AS points
    INNER JOIN {{ taken }} AS taken ON points.vertex = taken.vertex
)

SELECT
    vertex,
    original,
    CASE WHEN vertex = original THEN distance + {{ rounding }} ELSE 0e0 END AS radius
FROM placed
