-- The points that the kernel labels, in order. Of given distances, each vertex is one point.
-- Reads: places (vertex, copies, group_number if grouped) if there are coordinates, else vertices
-- Produces: vertex, group_number, copies
-- Version: 1
SELECT
    vertex,
    {{ "0" if vertices.group_column is none else "group_number" }} AS group_number,
    {{ "copies" if places else "CAST(1 AS BIGINT)" }} AS copies
FROM {{ places or vertices.table }} AS points
ORDER BY vertex
