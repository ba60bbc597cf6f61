-- Where each part begins and ends in the order.
-- Reads: places (place, part)
-- Produces: first_place, last_place
-- Version: 1
SELECT
    min(place) AS first_place,
    max(place) AS last_place
FROM {{ places }} AS places
GROUP BY part
ORDER BY part
