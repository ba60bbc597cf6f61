-- The first side of the fence whose two sensors do not hear each other, if any, and the number of
-- such sides.
-- Reads: sides (place, tail, head), edges (v0, v1)
-- Produces: place, breaks
-- Version: 1
SELECT
    min(sides.place) AS place,
    count(*) AS breaks
FROM {{ sides }} AS sides
ANTI JOIN {{ edges }} AS edges
    ON least(sides.tail, sides.head) = edges.v0 AND greatest(sides.tail, sides.head) = edges.v1
