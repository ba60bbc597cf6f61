-- Pointer jumping: each vertex takes the label of its label's label. `changed` is false once the
-- vertex is known to point at a root.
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
