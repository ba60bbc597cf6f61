-- The number of points in each cell.
-- Reads: cells (cell)
-- Produces: cell, points
-- Version: 1
SELECT
    cell,
    count(*) AS points
FROM {{ cells }} AS cells
GROUP BY cell
