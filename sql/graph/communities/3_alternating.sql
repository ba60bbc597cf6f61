-- Of two labels that a vertex alternates between, the lesser; `changed` marks such a vertex.
-- Reads: states (vertex, label, previous)
-- Produces: vertex, label, changed
-- Version: 1
SELECT
    vertex,
    least(label, previous) AS label,
    label <> previous AS changed
FROM {{ states }} AS states
