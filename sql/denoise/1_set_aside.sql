-- The rows to set aside in a whole table, judged by a sample: a row is sparse if the nearest
-- sampled row, which may be the row itself, is one or is out of reach.
-- Reads: nearest (vertex, neighbour, distance), sampled_sparse (vertex)
-- Produces: vertex
-- Version: 1
SELECT nearest.vertex
FROM {{ nearest }} AS nearest
LEFT JOIN {{ sampled_sparse }} AS sparse ON nearest.neighbour = sparse.vertex
WHERE sparse.vertex IS NOT NULL OR nearest.distance > {{ reach }}
