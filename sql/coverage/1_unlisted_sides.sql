-- Detects a list of links that was read as points. Counts the fence's sides (a, b) for which no
-- point has the coordinates (a, b) or (b, a). A count of 0 means that the rows are links between
-- ids.
-- Reads: sides (low, high), points (x1, x2)
-- Produces: unlisted
-- Version: 1
SELECT count(*) AS unlisted
FROM {{ sides }} AS sides
ANTI JOIN {{ points }} AS points
    ON sides.low = least(points.x1, points.x2) AND sides.high = greatest(points.x1, points.x2)
