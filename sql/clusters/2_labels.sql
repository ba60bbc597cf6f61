-- Each row's cluster; null for a stray. The copies of a point share its label.
-- Reads: labels (vertex, cluster or -1); if there are copies, distinct and the points of the space
-- Produces: vertex, cluster
-- Version: 1
SELECT
    {{ "points" if distinct else "labels" }}.vertex,
    nullif(labels.cluster, -1) AS cluster
FROM {{ labels }} AS labels
{% if distinct %}
INNER JOIN {{ distinct }} AS firsts ON labels.vertex = firsts.vertex
INNER JOIN {{ space.table }} AS points
    ON
        {% for column in space.keys[1:] + space.metric.columns %}
        {{ "AND" if not loop.first }} firsts.{{ column }} = points.{{ column }}
        {% endfor %}
{% endif %}
