-- Each vertex as its own label.
-- Reads: members (vertex)
-- Produces: vertex, label, changed
-- Version: 1
SELECT
    vertex,
    vertex AS label,
    TRUE AS changed
FROM {{ members }} AS members
