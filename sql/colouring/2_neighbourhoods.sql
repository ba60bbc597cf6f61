-- Conflicts at distance 2, without listing their pairs: each vertex stands for a resource, which it
-- holds together with its neighbours.
-- Reads: arcs (src, dst; each edge both ways), vertices (vertex)
-- Produces: src (a vertex), dst (a resource)
-- Version: 1
SELECT src, dst
FROM {{ arcs }} AS arcs
UNION ALL
SELECT vertex AS src, vertex AS dst
FROM {{ vertices }} AS vertices
