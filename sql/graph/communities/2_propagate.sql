-- One round of label propagation. Each vertex takes the commonest label of its neighbours, or the
-- least such label on a tie. All vertices change at once, so a label may end up alternating between
-- two values. `changed` therefore compares with the label of two rounds ago.
-- Reads: states (vertex, label, previous), arcs (src, dst)
-- Produces: vertex, label, previous, changed
-- Joins: as written
-- Version: 1
WITH winners AS (
    SELECT
        vertex,
        min_by(label, label - message * 2147483648) AS label
    FROM {{ messages(arcs, states, "1", "count(*)", carried=["label"]) }} AS votes
    GROUP BY vertex
)

SELECT
    states.vertex,
    coalesce(winners.label, states.label) AS label,
    states.label AS previous,
    coalesce(winners.label, states.label) <> states.previous AS changed
FROM {{ states }} AS states
LEFT JOIN winners ON states.vertex = winners.vertex
