-- Gives a vertex that alternates between two labels the lesser one. `changed` marks such a vertex.
-- Reads: states (vertex, label, previous)
-- Produces: vertex, label, changed
-- Version: 1
SELECT
    vertex,
    least(label, previous) AS label,
    label <> previous AS changed
FROM {{ states }} AS states
