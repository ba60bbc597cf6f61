-- A sorted sample of the points' cells. It shows where to cut a grid that is too large for one join
-- into slices of about equally many points.
-- Reads: cells (cell, vertex)
-- Produces: cell
-- Version: 1
SELECT cell
FROM {{ cells }}
WHERE {{ uniform(["vertex"]) }} < {{ share }}
ORDER BY cell
