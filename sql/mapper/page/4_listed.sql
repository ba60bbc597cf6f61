-- The first rows of each node, by id.
-- Reads: members (node, vertex)
-- Produces: node, vertex
-- Version: 1
SELECT
    node,
    vertex
FROM (
    SELECT
        node,
        vertex,
        row_number() OVER (PARTITION BY node ORDER BY vertex) AS place
    FROM {{ members }} AS members
) AS ranked
WHERE place <= {{ most }}
