-- Numbers the rows that are copies of one point, from 1. Without hashes, all count as distinct.
-- Reads: assigned (vertex, centre), hashes (vertex, point)
-- Produces: vertex, centre, point, copy_number
-- Version: 1
SELECT
    assigned.vertex,
    assigned.centre,
    {% if hashes %}
    hashes.point,
    row_number() OVER (
        PARTITION BY hashes.point ORDER BY assigned.vertex <> assigned.centre, assigned.vertex
    ) AS copy_number
    {% else %}
    assigned.vertex AS point,
    1 AS copy_number
    {% endif %}
FROM {{ assigned }} AS assigned
{% if hashes %}
INNER JOIN {{ hashes }} AS hashes ON assigned.vertex = hashes.vertex
{% endif %}
