-- Hooks trees together. A root is a vertex that is its own label. Each root takes its least
-- neighbour as its label, if that is less than itself. A root that takes no part in this round will
-- hook in the next, so two rounds halve the number of roots.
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
