-- Each row's cluster; null for a stray. The copies of a point share its label.
-- Reads: labels (vertex, cluster or -1); if there are copies, places (the distinct points) and the points of the space
-- Produces: vertex, cluster
-- Version: 1
SELECT
    {{ "points" if places else "labels" }}.vertex,
    nullif(labels.cluster, -1) AS cluster
FROM {{ labels }} AS labels
{% if places %}
INNER JOIN {{ places }} AS firsts ON labels.vertex = firsts.vertex
INNER JOIN {{ space.table }} AS points
    ON
        {% for column in space.keys[1:] + space.metric.columns %}
        {{ "AND" if not loop.first }} firsts.{{ column }} = points.{{ column }}
        {% endfor %}
{% endif %}
