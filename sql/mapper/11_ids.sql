-- The rows of each node, by the user's ids.
-- Reads: members (node, vertex), vertices
-- Produces: node, id
-- Version: 1
SELECT
    numbered.node,
    {{ id_of(vertices, "vertex") }} AS id
FROM {{ members }} AS numbered
{{ id_joins(vertices, ["vertex"]) }}
