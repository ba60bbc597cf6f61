-- PageRank after a number of rounds, or else once a round moves the ranks by `tolerance` or less.
-- Produces: id, pagerank
-- Macro: graph_pagerank(source, directed := FALSE, damping := 0.85, iterations := NULL, tolerance := 1e-9, multigraph := FALSE)
-- Version: 2
-- The linter does not know USING KEY.
-- noqa: disable=PRS
WITH RECURSIVE ductda_listed AS MATERIALIZED (
    FROM ductda_graph(source, directed, multigraph)
    WHERE
        CASE
            WHEN (damping BETWEEN 0 AND 1) IS NOT TRUE THEN error('damping must be from 0 to 1')
            WHEN iterations < 0 THEN error('iterations must be 0 or more')
            WHEN (tolerance > 0) IS NOT TRUE THEN error('tolerance must be above 0')
            ELSE TRUE
        END
),

ductda_arcs AS MATERIALIZED (
    SELECT src, dst FROM ductda_listed WHERE src <> dst OR multigraph
    UNION ALL
    SELECT dst, src FROM ductda_listed WHERE (src <> dst OR multigraph) AND NOT directed
),

ductda_members AS MATERIALIZED (
    SELECT DISTINCT
        vertex,
        0 AS group_number
    FROM (SELECT unnest([src, dst]) AS vertex FROM ductda_listed) AS ends
),

ductda_ranks USING KEY (vertex) AS (
    SELECT
        *,
        0 AS rounds
    FROM (
        {{ phase("graph/pagerank/2_start", members="ductda_members", sources="ductda_members", arcs="ductda_arcs", weighted=false) }}
    ) AS even
    UNION ALL
    SELECT
        moved.*,
        so_far.rounds + 1 AS rounds
    FROM (
        {{ phase("graph/pagerank/3_round", ranks="ductda_ranks", arcs="ductda_arcs", damping="CAST(damping AS DOUBLE)", weighted=false) }}
    ) AS moved
    CROSS JOIN (SELECT max(rounds) AS rounds, sum(change) AS change FROM ductda_ranks) AS so_far
    WHERE
        CASE
            WHEN iterations IS NOT NULL THEN so_far.rounds < iterations
            WHEN so_far.change <= tolerance THEN FALSE
            WHEN so_far.rounds >= 10000 THEN error('not finished after ' || so_far.rounds || ' rounds')
            ELSE TRUE
        END
)

SELECT
    vertex AS id,
    pagerank
FROM ductda_ranks
