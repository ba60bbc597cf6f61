-- A round of Pregel towards the least vertex that reaches each vertex, or that it reaches if
-- `backward`. Taking the label's own label as well crosses a long path in few rounds.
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
