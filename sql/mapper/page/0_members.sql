-- The rows of the shown nodes.
-- Reads: members (node, vertex), shown (node)
-- Produces: node, vertex
-- Version: 1
SELECT members.*
FROM {{ members }} AS members
WHERE members.node IN (SELECT shown.node FROM {{ shown }} AS shown)
