-- The edges at each vertex. Unless directed, each edge both enters and leaves.
-- Produces: id, degree, in_degree, out_degree
-- Macro: graph_degrees(source, directed := FALSE, multigraph := FALSE)
-- Version: 2
-- The linter cannot see into the phases.
-- noqa: disable=ST03
WITH ductda_listed AS MATERIALIZED (
    FROM ductda_graph(source, directed, multigraph)
),

ductda_edges AS (
    FROM ductda_listed
    WHERE src <> dst OR multigraph
),

ductda_members AS (
    SELECT src AS vertex FROM ductda_listed
),

ductda_counts AS (
    {{ phase("graph/degrees/1_count", edges="ductda_edges", members="ductda_members") }}
)

SELECT
    vertex AS id,
    degree,
    if(directed, in_degree, degree) AS in_degree,
    if(directed, out_degree, degree) AS out_degree
FROM ductda_counts
