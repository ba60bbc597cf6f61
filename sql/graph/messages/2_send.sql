-- One exchange of the user's messages.
-- Reads: edges (ductda_src, ductda_dst, the user's columns), states (vertex, ...)
-- Produces: vertex, message
-- Version: 2
SELECT
    vertex,
    message
FROM {{ messages(edges, states, send, merge, send_back, true, only_changed, prefix="ductda_") }} AS inbox
