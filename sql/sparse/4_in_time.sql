-- Keeps the raised simplices that enter early enough: at no more than `lifetime` times the radius
-- of each of their vertices.
-- Reads: raised (v0, ..., filtration), radii (vertex, radius)
-- Produces: the columns of raised
-- Joins: as written
-- Version: 1
SELECT raised.*
FROM {{ raised }} AS raised
{% for column in columns %}
INNER JOIN {{ radii }} AS at_{{ column }} ON raised.{{ column }} = at_{{ column }}.vertex
{% endfor %}
WHERE raised.filtration <= {{ lifetime }} * least(
    {% for column in columns %}
    at_{{ column }}.radius{{ "," if not loop.last }}
    {% endfor %}
)
