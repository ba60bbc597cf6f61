-- The vertices of the cycles as the user's ids, in their order.
-- Reads: corners (place, vertex), vertices
-- Produces: id
-- Version: 1
SELECT {{ id_of(vertices, "vertex") }} AS id
FROM {{ corners }} AS numbered
{{ id_joins(vertices, ["vertex"]) }}
ORDER BY numbered.place
