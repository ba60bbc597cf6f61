-- Each piece once for each of its nodes. Until they are numbered, nodes go by their labels.
-- Reads: emitted (cell, site, ...), units (vertex, cell, site), labels (vertex, label)
-- Produces: label, and the columns of emitted
-- Version: 1
SELECT
    labels.label,
    emitted.*
FROM {{ emitted }} AS emitted
INNER JOIN {{ units }} AS units ON emitted.cell = units.cell AND emitted.site = units.site
INNER JOIN {{ labels }} AS labels ON units.vertex = labels.vertex
