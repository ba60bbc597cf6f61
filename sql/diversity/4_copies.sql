-- Numbers the rows that are copies of the same point, from 1. `identities` says which point each
-- row is; without it, all rows count as different points.
-- Reads: assigned (vertex, centre), identities (vertex, point)
-- Produces: vertex, centre, point, copy_number
-- Version: 1
{% if identities %}
SELECT
    assigned.vertex,
    assigned.centre,
    identities.point,
    row_number() OVER (
        PARTITION BY identities.point ORDER BY assigned.vertex <> assigned.centre, assigned.vertex
    ) AS copy_number
FROM {{ assigned }} AS assigned
INNER JOIN {{ identities }} AS identities ON assigned.vertex = identities.vertex
{% else %}
SELECT
    vertex,
    centre,
    vertex AS point,
    1 AS copy_number
FROM {{ assigned }} AS assigned
{% endif %}
