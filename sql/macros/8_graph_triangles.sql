-- The triangles at each vertex, and its clustering.
-- Produces: id, triangles, clustering
-- Macro: graph_triangles(source, directed := FALSE)
-- Version: 1
-- The linter cannot see into the phases.
-- noqa: disable=ST03,PRS
{% set beyond = 2147483648 %}
WITH ductda_listed AS MATERIALIZED (
    FROM ductda_graph(source, directed, FALSE)
),

ductda_pairs AS MATERIALIZED (
    {{ phase("graph/triangles/1_pairs", edges="(FROM ductda_listed WHERE src <> dst)") }}
),

ductda_degrees AS (
    {{ phase("graph/degrees/1_count", edges="ductda_pairs", members="(SELECT src AS vertex FROM ductda_listed)") }}
),

ductda_places AS MATERIALIZED (
    SELECT
        *,
        row_number() OVER (ORDER BY degree, vertex) AS place
    FROM ductda_degrees
),

ductda_oriented AS MATERIALIZED (
    {{ phase("graph/triangles/2_orient", pairs="ductda_pairs", places="ductda_places", directed=true) }}
),

ductda_neighbours AS (
    {{ phase("graph/triangles/4_masks", edges="ductda_oriented", low=0, high=beyond) }}
),

ductda_counts AS (
    {{ phase("graph/triangles/5_count", edges="ductda_oriented", masks="ductda_neighbours", directed=true, high=beyond) }}
),

ductda_clustering AS (
    {{ phase("graph/triangles/6_clustering", places="ductda_places", counts="ductda_counts") }}
)

SELECT
    vertex AS id,
    triangles,
    -- An undirected edge was counted as one arc, and stands for two.
    clustering * if(directed, 1, 2) AS clustering
FROM ductda_clustering
