-- The edges of a range of groups, in the order in which they enter: each with the later of its
-- ends, whose place is v2. A vertex whose level is infinite never enters.
-- Reads: edges (v0, v1), levels (place, vertex, level)
-- Produces: v0, v1, v2
-- Version: 1
SELECT
    edges.v0,
    edges.v1,
    greatest(a.place, b.place) AS v2
FROM {{ edges }} AS edges
INNER JOIN {{ levels }} AS a ON edges.v0 = a.vertex
INNER JOIN {{ levels }} AS b ON edges.v1 = b.vertex
WHERE edges.v0 >= {{ start }} AND edges.v0 < {{ stop }} AND greatest(a.level, b.level) < {{ infinity }}
ORDER BY greatest(a.place, b.place), least(a.place, b.place)
