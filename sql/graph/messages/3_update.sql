-- The states after a round of Pregel. A vertex with no message keeps its state.
-- Reads: states (vertex, id, the attributes, state), inbox (vertex, message)
-- Produces: the columns of states, changed
-- Version: 1
SELECT
    {% for name in attributes.values() %}
    {{ identifier(name) }},
    {% endfor %}
    vertex,
    id,
    ductda_next AS state,
    (ductda_next IS DISTINCT FROM state) AS changed
FROM (
    SELECT
        states.*,
        CASE
            WHEN inbox.message IS NULL THEN states.state
            ELSE (
                {{ update }}
            )
        END AS ductda_next
    FROM {{ states }} AS states
    LEFT JOIN {{ inbox }} AS inbox ON states.vertex = inbox.vertex
) AS updated
