-- Latitude and longitude in degrees as a unit vector.
--
-- A place has one vector however it is written: the longitude comes into [-180, 180) with no
-- rounding, and at a pole the circle of latitude has radius exactly 0.
-- Reads: points (vertex, group_number if grouped, x1, x2)
-- Produces: vertex, group_number if grouped, x1, x2, x3
-- Version: 1
WITH angles AS (
    SELECT
        {{ keys | join(", ") }},
        sin(x1 * (pi() / 180)) AS height,
        sin((90 - abs(x1)) * (pi() / 180)) AS radius,
        CASE
            WHEN x2 % 360 >= 180 THEN x2 % 360 - 360
            WHEN x2 % 360 < -180 THEN x2 % 360 + 360
            ELSE x2 % 360
        END * (pi() / 180) AS longitude
    FROM {{ points }} AS points
)

SELECT
    {{ keys | join(", ") }},
    radius * cos(longitude) AS x1,
    radius * sin(longitude) AS x2,
    height AS x3
FROM angles
