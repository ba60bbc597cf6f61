-- 0_coordinates for long vectors, whose coordinates are in one list.
-- Reads: points (xs)
-- Produces: axis (from 1), value
-- Version: 1
SELECT
    place + 1 AS axis,
    value
FROM (SELECT {{ item_rows("xs") }} FROM {{ points }} AS points) AS coordinates
