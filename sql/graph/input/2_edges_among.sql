-- The edges with both ends among some vertices.
-- Reads: edges (src, dst, perhaps grp and value), vertices (id, perhaps grp)
-- Produces: the columns of edges
-- Version: 1
SELECT edges.*
FROM {{ edges }} AS edges
{% for end in ["src", "dst"] %}
INNER JOIN {{ vertices }} AS at_{{ end }} ON edges.{{ end }} = at_{{ end }}.id
    {% if grouped %}
    AND edges.grp = at_{{ end }}.grp
    {% endif %}
{% endfor %}
