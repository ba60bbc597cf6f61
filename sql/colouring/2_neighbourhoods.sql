-- The conflicts between vertices at most two edges apart, without listing every such pair. Each
-- vertex has a resource of its own, which is held by that vertex and by its neighbours.
-- Reads: arcs (src, dst; each edge both ways), vertices (vertex)
-- Produces: src (a vertex), dst (a resource)
-- Version: 1
SELECT src, dst
FROM {{ arcs }} AS arcs
UNION ALL
SELECT vertex AS src, vertex AS dst
FROM {{ vertices }} AS vertices
