-- The mean of a numeric colour in each node that has any value of it.
-- Reads: members (node, vertex), colours (vertex, colour)
-- Produces: node, value
-- Version: 1
SELECT
    members.node,
    avg(colours.colour) AS value
FROM {{ members }} AS members
INNER JOIN {{ colours }} AS colours ON members.vertex = colours.vertex
GROUP BY members.node
