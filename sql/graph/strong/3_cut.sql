-- The edges that may lie in a component not yet found. The two ends of such an edge have the same
-- least ancestor and the same least descendant. If that ancestor is also that descendant, the
-- component has been found and its edges are dropped.
-- Reads: edges (src, dst), ancestors and perhaps descendants (vertex, label)
-- Produces: src, dst
-- Version: 1
SELECT
    edges.src,
    edges.dst
FROM {{ edges }} AS edges
INNER JOIN {{ ancestors }} AS above_src ON edges.src = above_src.vertex
INNER JOIN {{ ancestors }} AS above_dst ON edges.dst = above_dst.vertex
{% if descendants %}
INNER JOIN {{ descendants }} AS below_src ON edges.src = below_src.vertex
INNER JOIN {{ descendants }} AS below_dst ON edges.dst = below_dst.vertex
{% endif %}
-- Differences, since an equality would invite a join of the labels with each other.
WHERE
    above_src.label - above_dst.label = 0
    {% if descendants %}
    AND below_src.label - below_dst.label = 0
    AND above_src.label - below_src.label <> 0
    {% endif %}
