-- The values at which a range of vertices enter, in their order. One past eps never enters.
-- Reads: vertex_values (vertex, filtration)
-- Produces: filtration
-- Version: 1
SELECT CASE WHEN filtration <= {{ eps }} THEN filtration ELSE CAST('inf' AS DOUBLE) END AS filtration
FROM {{ vertex_values }} AS vertex_values
WHERE vertex >= {{ start }} AND vertex < {{ stop }}
ORDER BY vertex
