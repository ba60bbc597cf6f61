-- Each row's angles: the weighted circular mean of those of its nearest landmarks.
--
-- A weight falls from 1 at the nearest landmark to 0 at the last one listed, or at `reach` beyond
-- the nearest if that comes first. So the angle does not jump where the list changes. The terms are
-- whole numbers, whose sum is the same in any order.
-- Reads: nearest (vertex, neighbour, position, distance), angles (vertex, loop, across, up, reach)
-- Produces: vertex, loop, angle
-- Version: 1
WITH spans AS (
    SELECT
        vertex,
        min(distance) AS closest,
        max(distance) - min(distance) AS width
    FROM {{ nearest }} AS nearest
    GROUP BY vertex
),

weighted AS (
    SELECT
        nearest.vertex,
        angles.loop,
        angles.across,
        angles.up,
        CASE
            WHEN nearest.position = 0 THEN 1e0
            WHEN nearest.distance - spans.closest >= least(spans.width, angles.reach) THEN 0e0
            ELSE 1e0 - (nearest.distance - spans.closest) / least(spans.width, angles.reach)
        END AS weight
    FROM {{ nearest }} AS nearest
    INNER JOIN spans ON nearest.vertex = spans.vertex
    INNER JOIN {{ angles }} AS angles ON nearest.neighbour = angles.vertex
),

summed AS (
    SELECT
        vertex,
        loop,
        CAST(sum(floor(weight * across * 1e14)) AS DOUBLE) AS across,
        CAST(sum(floor(weight * up * 1e14)) AS DOUBLE) AS up
    FROM weighted
    GROUP BY vertex, loop
)

SELECT
    vertex,
    loop,
    (atan2(up, across) + 2 * pi()) % (2 * pi()) AS angle
FROM summed
