-- Numbers the copies of each point, from 1. Without identities, all rows count as distinct.
-- Reads: assigned (vertex, centre), identities (vertex, point)
-- Produces: point, copy_number, vertex, centre
-- Version: 1
SELECT
    {% if identities %}
    identities.point,
    row_number() OVER (
        PARTITION BY identities.point ORDER BY assigned.vertex <> assigned.centre, assigned.vertex
    ) AS copy_number,
    {% else %}
    assigned.vertex AS point,
    1 AS copy_number,
    {% endif %}
    assigned.vertex,
    assigned.centre
FROM {{ assigned }} AS assigned
{% if identities %}
INNER JOIN {{ identities }} AS identities ON assigned.vertex = identities.vertex
{% endif %}
