-- The edges between places in the order of degree, where no vertex has many higher neighbours.
-- Sorted, so that raising looks up the same few edges many times running.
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
