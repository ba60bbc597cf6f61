-- The vertices of a range of groups, in the order in which they enter.
-- Reads: levels (place, vertex, level)
-- Produces: vertex, level
-- Version: 1
SELECT
    vertex,
    level
FROM {{ levels }} AS levels
WHERE place >= {{ start }} AND place < {{ stop }}
ORDER BY place
