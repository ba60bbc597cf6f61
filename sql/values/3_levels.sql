-- The level at which each vertex enters: its value, negated for superlevel sets.
-- Reads: vertex_values (vertex, id, value; group_number if grouped)
-- Produces: group_number, vertex, id, level
-- Version: 1
SELECT
    {{ "group_number" if grouped else "0" }} AS group_number,
    vertex,
    id,
    0e0 {{ "-" if superlevel else "+" }} value AS level
FROM {{ vertex_values }} AS vertex_values
