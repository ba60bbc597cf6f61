-- A unit is the rows of one site in one cell.
-- Reads: emitted (cell, site)
-- Produces: cell, site
-- Version: 1
SELECT DISTINCT
    cell,
    site
FROM {{ emitted }} AS emitted
