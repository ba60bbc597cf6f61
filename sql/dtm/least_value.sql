-- The value at which the first vertex enters.
-- Reads: vertex_values (filtration)
-- Produces: least_value
-- Version: 1
SELECT min(filtration) AS least_value
FROM {{ vertex_values }} AS vertex_values
