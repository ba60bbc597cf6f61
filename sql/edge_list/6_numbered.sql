-- The edges between vertex numbers. Consecutive ids need no join.
-- Reads: edges (src, dst, perhaps grp, value and properties), vertices (vertex, id, perhaps grp)
-- Produces: src, dst, value if there is one, the properties
-- Joins: as written
-- Version: 2
SELECT
{% for end in ["src", "dst"] %}
    {% if vertices.first_id is none %}
    at_{{ end }}.vertex AS {{ end }}
    {% else %}
    CAST(CAST(given.{{ end }} AS BIGINT) - ({{ vertices.first_id }}) AS INT) AS {{ end }}
    {% endif %}
    {{ "," if not loop.last }}
{% endfor %}
{% for column in (["value"] if has_value else []) + properties | default([]) %}
    , given.{{ column }}
{% endfor %}
FROM {{ edges }} AS given
{% for end in ["src", "dst"] if vertices.first_id is none %}
INNER JOIN {{ vertices.table }} AS at_{{ end }} ON given.{{ end }} = at_{{ end }}.id
    {% if vertices.group_column is not none %}
    AND given.grp = at_{{ end }}.grp
    {% endif %}
{% endfor %}
