-- A round of Pregel: each distance that has just fallen is offered to the neighbours.
-- Reads: states (source, vertex, distance, changed), arcs (src, dst, perhaps value)
-- Produces: the columns of states
-- Version: 1
{% set send = "src.distance + " ~ ("edge.value" if weighted else "1") %}
SELECT
    coalesce(states.source, inbox.source) AS source,
    coalesce(states.vertex, inbox.vertex) AS vertex,
    least(states.distance, inbox.message) AS distance,
    states.distance IS NULL OR coalesce(inbox.message < states.distance, FALSE) AS changed
FROM {{ states }} AS states
FULL JOIN {{ messages(arcs, states, send, "min(message)", only_changed=true, carried=["source"]) }} AS inbox
    ON states.source = inbox.source AND states.vertex = inbox.vertex
