-- One round of PageRank. Each vertex shares its rank among its outgoing arcs. The rank of vertices
-- with no such arc is shared out in the same way as the restarts.
-- Reads: ranks (vertex, group_number, restart, outflow, pagerank), arcs (src, dst, perhaps value)
-- Produces: the columns of ranks, change
-- Joins: as written
-- Version: 1
{% set send = "src.share * edge.value" if weighted else "src.share" %}
WITH shares AS (
    SELECT
        vertex,
        pagerank / outflow AS share
    FROM {{ ranks }} AS ranks
),

restarts AS (
    SELECT
        group_number,
        1 - {{ damping }}
        + {{ damping }} * sum(CASE WHEN outflow IS NULL THEN pagerank ELSE 0e0 END) AS mass
    FROM {{ ranks }} AS ranks
    GROUP BY group_number
)

SELECT
    vertex,
    group_number,
    restart,
    outflow,
    next_rank AS pagerank,
    abs(next_rank - pagerank) AS change
FROM (
    SELECT
        ranks.*,
        restarts.mass * ranks.restart + {{ damping }} * coalesce(inbox.message, 0e0) AS next_rank
    FROM {{ ranks }} AS ranks
    INNER JOIN restarts ON ranks.group_number = restarts.group_number
    LEFT JOIN {{ messages(arcs, "shares", send, "sum(message)") }} AS inbox
        ON ranks.vertex = inbox.vertex
) AS updated
