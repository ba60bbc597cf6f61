-- Numbers the rows that are copies of one point, from 1. Without `hashed`, all are distinct.
-- Reads: assigned (vertex, centre), hashed (vertex, point)
-- Produces: point, copy_number, vertex, centre
-- Version: 1
SELECT
    {% if hashed %}
    hashed.point,
    row_number() OVER (
        PARTITION BY hashed.point ORDER BY assigned.vertex <> assigned.centre, assigned.vertex
    ) AS copy_number,
    {% else %}
    assigned.vertex AS point,
    1 AS copy_number,
    {% endif %}
    assigned.vertex,
    assigned.centre
FROM {{ assigned }} AS assigned
{% if hashed %}
INNER JOIN {{ hashed }} AS hashed ON assigned.vertex = hashed.vertex
{% endif %}
