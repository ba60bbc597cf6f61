-- Each group once.
-- Reads: points (grp)
-- Produces: grp
-- Version: 1
SELECT DISTINCT grp
FROM {{ points }} AS points
