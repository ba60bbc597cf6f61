-- The stray rows of a whole table, judged by a sample: a row is a stray if the nearest sampled row,
-- which may be the row itself, is one or is out of reach.
-- Reads: nearest (vertex, neighbour, distance), sampled_strays (vertex)
-- Produces: vertex
-- Version: 1
SELECT nearest.vertex
FROM {{ nearest }} AS nearest
LEFT JOIN {{ sampled_strays }} AS strays ON nearest.neighbour = strays.vertex
WHERE strays.vertex IS NOT NULL OR nearest.distance > {{ reach }}
