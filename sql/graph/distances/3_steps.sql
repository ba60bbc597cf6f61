-- The arcs that lie on a shortest path from each source.
-- Reads: states (source, vertex, distance), arcs (src, dst, perhaps value)
-- Produces: source, src, dst
-- Version: 1
SELECT
    nearer.source,
    arcs.src,
    arcs.dst
FROM {{ arcs }} AS arcs
INNER JOIN {{ states }} AS nearer ON arcs.src = nearer.vertex
INNER JOIN {{ states }} AS farther ON arcs.dst = farther.vertex AND nearer.source = farther.source
-- A difference, since an equality would invite a join of the states with each other.
WHERE nearer.distance + {{ "arcs.value" if weighted else "1" }} - farther.distance = 0
