-- The chosen points.
-- Reads: points (vertex, ...), chosen (vertex)
-- Produces: the columns of points
-- Version: 1
SELECT points.*
FROM {{ points }} AS points
WHERE points.vertex IN (SELECT chosen.vertex FROM {{ chosen }} AS chosen)
