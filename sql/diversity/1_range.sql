-- The rows with vertex numbers from `start` up to but not including `stop`, renumbered from 0.
-- Reads: rows (vertex, the columns)
-- Produces: vertex, the columns
-- Version: 1
SELECT
    given.vertex - {{ start }} AS vertex,
    {{ columns | join(", ") }}
FROM {{ rows }} AS given
WHERE given.vertex >= {{ start }} AND given.vertex < {{ stop }}
