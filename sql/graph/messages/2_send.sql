-- One exchange of the user's messages.
-- Reads: edges (src, dst, perhaps value), states (vertex, ...)
-- Produces: vertex, message
-- Version: 1
SELECT
    vertex,
    message
FROM {{ messages(edges, states, send, merge, send_back, true, only_changed) }} AS inbox
