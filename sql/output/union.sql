-- Several relations with the same columns, as one.
-- Reads: parts
-- Version: 1
{% for part in parts %}
SELECT * FROM {{ part }} AS part_{{ loop.index }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
