-- Each point's distance to the measure: the root mean square of the distances to its nearest
-- points, itself included. The vertex enters at twice that. Dividing by the greatest distance keeps
-- the squares in range.
-- Reads: found (vertex, distance), the nearest other points; vertices (vertex)
-- Produces: vertex, filtration
-- Version: 1
WITH farthest AS (
    SELECT
        vertex,
        max(distance) AS distance
    FROM {{ found }} AS found
    GROUP BY vertex
    HAVING max(distance) > 0
),

measured AS (
    SELECT
        found.vertex,
        farthest.distance * sqrt(sum(power(found.distance / farthest.distance, 2)) / (count(*) + 1)) AS dtm
    FROM {{ found }} AS found
    INNER JOIN farthest ON found.vertex = farthest.vertex
    GROUP BY found.vertex, farthest.distance
)

SELECT
    vertices.vertex,
    2 * coalesce(measured.dtm, 0e0) AS filtration
FROM {{ vertices }} AS vertices
LEFT JOIN measured ON vertices.vertex = measured.vertex
