-- The state before the first round, with equal ranks. `restart` is the chance that a random walk
-- restarts at the vertex. `outflow` is the number or total weight of its outgoing arcs, and NULL if
-- it has none.
-- Reads: members (vertex, group_number), arcs (src, perhaps value), sources (vertex, group_number)
-- Produces: vertex, group_number, restart, outflow, pagerank, change
-- Version: 1
WITH outflows AS (
    SELECT
        src AS vertex,
        nullif(CAST({{ "sum(value)" if weighted else "count(*)" }} AS DOUBLE), 0) AS outflow
    FROM {{ arcs }} AS arcs
    GROUP BY src
),

sizes AS (
    SELECT
        members.group_number,
        count(*) AS vertex_count,
        count(sources.vertex) AS source_count
    FROM {{ members }} AS members
    LEFT JOIN {{ sources }} AS sources ON members.vertex = sources.vertex
    GROUP BY members.group_number
)

SELECT
    members.vertex,
    members.group_number,
    CASE WHEN sources.vertex IS NULL THEN 0e0 ELSE 1e0 / sizes.source_count END AS restart,
    outflows.outflow,
    1e0 / sizes.vertex_count AS pagerank,
    1e0 AS change
FROM {{ members }} AS members
INNER JOIN sizes ON members.group_number = sizes.group_number
LEFT JOIN {{ sources }} AS sources ON members.vertex = sources.vertex
LEFT JOIN outflows ON members.vertex = outflows.vertex
