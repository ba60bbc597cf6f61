-- The greatest covering radius of any part.
-- Reads: parts (radius)
-- Produces: radius
-- Version: 1
SELECT max(radius) AS radius
FROM {{ parts }} AS parts
