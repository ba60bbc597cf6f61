-- Each vertex with the number of its group, which is 0 if there are no groups.
-- Reads: vertices (vertex, perhaps group_number)
-- Produces: vertex, group_number
-- Version: 1
SELECT
    vertex,
    {{ "group_number" if vertices.group_column is not none else 0 }} AS group_number
FROM {{ vertices.table }} AS members
