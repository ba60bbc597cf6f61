-- A vertex whose least ancestor is also its least descendant is in that vertex's component.
-- Reads: labels, ancestors, descendants (vertex, label)
-- Produces: vertex, label
-- Version: 1
SELECT
    labels.vertex,
    least(labels.label, CASE WHEN above.label = below.label THEN above.label END) AS label
FROM {{ labels }} AS labels
INNER JOIN {{ ancestors }} AS above ON labels.vertex = above.vertex
INNER JOIN {{ descendants }} AS below ON labels.vertex = below.vertex
