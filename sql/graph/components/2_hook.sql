-- Each root takes its least neighbour as its label, if that is less than itself. A root that neither
-- hooks nor is hooked to will hook in the next round, so two rounds halve the roots.
-- Reads: labels (vertex, label), edges (src, dst) between roots
-- Produces: vertex, label
-- Version: 1
WITH hooks AS (
    SELECT
        greatest(src, dst) AS vertex,
        min(least(src, dst)) AS label
    FROM {{ edges }} AS edges
    GROUP BY 1
)

SELECT
    labels.vertex,
    coalesce(hooks.label, labels.label) AS label
FROM {{ labels }} AS labels
LEFT JOIN hooks ON labels.vertex = hooks.vertex
