-- The edges between vertex numbers. Consecutive ids need no join.
-- Reads: edges (src, dst, perhaps grp and value), vertices (vertex, id, perhaps grp)
-- Produces: src, dst, value if there is one
-- Joins: as written
-- Version: 1
SELECT
{% for end in ["src", "dst"] %}
    {% if vertices.first_id is none %}
    at_{{ end }}.vertex AS {{ end }}
    {% else %}
    CAST(CAST(given.{{ end }} AS BIGINT) - ({{ vertices.first_id }}) AS INT) AS {{ end }}
    {% endif %}
    {{ "," if has_value or not loop.last }}
{% endfor %}
    {{ "given.value" if has_value }}
FROM {{ edges }} AS given
{% for end in ["src", "dst"] if vertices.first_id is none %}
INNER JOIN {{ vertices.table }} AS at_{{ end }} ON given.{{ end }} = at_{{ end }}.id
    {% if vertices.group_column is not none %}
    AND given.grp = at_{{ end }}.grp
    {% endif %}
{% endfor %}
