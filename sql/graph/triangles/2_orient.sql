-- The edges, with each vertex renumbered by its place in the order of degree. No vertex then has
-- many neighbours with a higher number. The edges are sorted, so that counting looks up the same few
-- masks many times in a row.
-- Reads: pairs (src, dst, arcs if directed), places (place, vertex)
-- Produces: v0 < v1, filtration (the number of arcs)
-- Joins: as written
-- Version: 1
SELECT
    least(one.place, other.place) AS v0,
    greatest(one.place, other.place) AS v1,
    CAST({{ "pairs.arcs" if directed else 1 }} AS TINYINT) AS filtration
FROM {{ pairs }} AS pairs
INNER JOIN {{ places }} AS one ON pairs.src = one.vertex
INNER JOIN {{ places }} AS other ON pairs.dst = other.vertex
ORDER BY v0, v1
