-- The rows that lead a box.
-- Reads: boxes (vertex, leader)
-- Produces: vertex
-- Version: 1
SELECT vertex
FROM {{ boxes }} AS boxes
WHERE vertex = leader
