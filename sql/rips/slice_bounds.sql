-- A sample of the points' cells in order, from which to cut the grid into even slices.
-- Reads: cells (cell, vertex)
-- Produces: cell
-- Version: 1
SELECT cell
FROM {{ cells }}
WHERE {{ uniform(["vertex"]) }} < {{ share }}
ORDER BY cell
