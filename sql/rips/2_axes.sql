-- The axes of the grid: the three that spread the points best, the best first.
-- Reads: dispersion (axis, non_dispersion)
-- Produces: axis, non_dispersion
-- Version: 1
SELECT
    axis,
    non_dispersion
FROM {{ dispersion }} AS dispersion
ORDER BY non_dispersion, axis
LIMIT 3
