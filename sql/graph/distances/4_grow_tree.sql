-- A round of a breadth-first search along the steps of shortest paths. Each vertex is thus reached
-- by the fewest hops, so that no path circles on edges of length 0.
-- Reads: states (source, vertex, via, changed), steps (source, src, dst)
-- Produces: the columns of states
-- Version: 1
SELECT source, vertex, via, FALSE AS changed
FROM {{ states }} AS states
UNION ALL
SELECT steps.source, steps.dst AS vertex, min(steps.src) AS via, TRUE AS changed
FROM {{ steps }} AS steps
INNER JOIN {{ states }} AS newest ON steps.source = newest.source AND steps.src = newest.vertex
WHERE newest.changed AND NOT EXISTS (
    SELECT 1 FROM {{ states }} AS seen
    WHERE seen.source = steps.source AND seen.vertex = steps.dst
)
GROUP BY steps.source, steps.dst
