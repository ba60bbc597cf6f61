-- The first point that the metric cannot place: off the globe, a zero vector or a constant row.
-- Reads: points (vertex, and x1, ... or xs), vertices (vertex, id, grp if grouped)
-- Produces: id, grp if grouped; no row if all are sound
-- Version: 2
WITH misfit AS (
    SELECT min(vertex) AS vertex
    FROM {{ points }} AS points
    WHERE
        {% if metric.name == "haversine" %}
        abs(x1) > 90
        {% elif metric.name == "correlation" %}
        {{ coordinate_span(metric.columns) }} = 0
        {% else %}
        {{ largest_size(metric) }} = 0
        {% endif %}
)

SELECT
    {% if grouped %}
    vertices.grp,
    {% endif %}
    vertices.id
FROM {{ vertices }} AS vertices
INNER JOIN misfit ON vertices.vertex = misfit.vertex
