-- One round of labelling each vertex with the least vertex that can reach it; if `backward`, with
-- the least vertex that it can reach. A vertex also takes its label's label, so that a long path
-- needs few rounds.
-- Reads: states (vertex, label, changed), edges (src, dst)
-- Produces: vertex, label, changed
-- Version: 1
{% set send, send_back = (none, "dst.label") if backward else ("src.label", none) %}
SELECT
    states.vertex,
    least(parent.label, inbox.message) AS label,
    least(parent.label, inbox.message) < states.label AS changed
FROM {{ states }} AS states
INNER JOIN {{ states }} AS parent ON states.label = parent.vertex
LEFT JOIN {{ messages(edges, states, send, "min(message)", send_back, only_changed=true) }} AS inbox
    ON states.vertex = inbox.vertex
