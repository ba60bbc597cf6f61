-- Each vertex as its own label.
-- Reads: members (vertex)
-- Produces: vertex, label, previous, changed
-- Version: 1
SELECT
    vertex,
    vertex AS label,
    vertex AS previous,
    TRUE AS changed
FROM {{ members }} AS members
