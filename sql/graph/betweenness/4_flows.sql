-- The backward step of Brandes's algorithm. A vertex's flow is its own share plus all that it
-- passes on to farther vertices. That flow is split among the arcs from the nearer level, in
-- proportion to the shortest paths through each.
-- Reads: nearer and farther (source, scale, vertex, paths), arcs, onward (the next level's flows)
-- Produces: source, src, dst, flow
-- Version: 1
WITH inflows AS (
    SELECT source, vertex, scale AS flow, paths FROM {{ farther }} AS farther
    {% if onward %}
    UNION ALL
    SELECT source, src AS vertex, flow, NULL AS paths FROM {{ onward }} AS onward
    {% endif %}
),

steps AS (
    SELECT
        nearer.source,
        nearer.paths,
        arcs.src,
        arcs.dst
    FROM {{ arcs }} AS arcs
    INNER JOIN {{ nearer }} AS nearer ON arcs.src = nearer.vertex
)

SELECT
    steps.source,
    steps.src,
    steps.dst,
    steps.paths / ends.paths * ends.flow AS flow
FROM steps
INNER JOIN (
    SELECT source, vertex, sum(flow) AS flow, max(paths) AS paths
    FROM inflows
    GROUP BY source, vertex
) AS ends ON steps.source = ends.source AND steps.dst = ends.vertex
