-- The distances from each point to the pivots, which are every `step`-th point. The report uses
-- them to draw points that have no coordinates.
-- Reads: distances (v0, v1, filtration)
-- Produces: vertex, pivot_vertex, filtration
-- Version: 1
SELECT v0 AS vertex, v1 AS pivot_vertex, filtration FROM {{ distances }} AS distances
WHERE v1 % {{ step }} = 0
UNION ALL
SELECT v1 AS vertex, v0 AS pivot_vertex, filtration FROM {{ distances }} AS distances
WHERE v0 % {{ step }} = 0
