-- The vertices with the ids that the user wrote. For an unknown id, vertex is NULL.
-- Reads: wanted (written), vertices (vertex, id, perhaps group_number)
-- Produces: written, vertex, group_number
-- Version: 1
SELECT
    wanted.written,
    members.vertex,
    {{ "members.group_number" if vertices.group_column is not none else 0 }} AS group_number
FROM {{ wanted }} AS wanted
LEFT JOIN {{ vertices.table }} AS members ON wanted.written = CAST(members.id AS STRING)
