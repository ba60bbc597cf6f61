-- Pointer jumping: each vertex goes two labels up. It has changed unless that brings it to a root.
-- Reads: states (vertex, label)
-- Produces: vertex, label, changed
-- Version: 1
SELECT
    child.vertex,
    grandparent.label,
    grandparent.label <> parent.label AS changed
FROM {{ states }} AS child
INNER JOIN {{ states }} AS parent ON child.label = parent.vertex
INNER JOIN {{ states }} AS grandparent ON parent.label = grandparent.vertex
