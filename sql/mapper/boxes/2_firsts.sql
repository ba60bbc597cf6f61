-- The first row of each box, which leads it.
-- Reads: keyed (vertex, stratum, box_x1, box_x2, ...)
-- Produces: stratum, box_x1, box_x2, ..., vertex
-- Version: 1
SELECT
    stratum,
    box_{{ columns | join(", box_") }},
    min(vertex) AS vertex
FROM {{ keyed }} AS keyed
GROUP BY stratum, box_{{ columns | join(", box_") }}
