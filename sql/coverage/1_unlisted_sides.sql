-- The sides of the fence whose two ids are not the two coordinates of any point. If there is none,
-- the "points" are a list of who hears whom.
-- Reads: sides (low, high), points (x1, x2)
-- Produces: unlisted
-- Version: 1
SELECT count(*) AS unlisted
FROM {{ sides }} AS sides
ANTI JOIN {{ points }} AS points
    ON sides.low = least(points.x1, points.x2) AND sides.high = greatest(points.x1, points.x2)
