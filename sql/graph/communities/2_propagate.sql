-- Each vertex takes the commonest label of its neighbours, and the least of those on a tie. All
-- move at once, so labels end up fixed or alternating: `changed` compares with two rounds ago.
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
