-- The nodes that have enough rows.
-- Reads: parts (label, cell, size, first_row, each lens's low_ and high_ end)
-- Produces: the same columns, for each label
-- Version: 1
SELECT
    parts.label,
    parts.cell,
    {% for lens in lenses %}
    min(parts.low_{{ lens }}) AS low_{{ lens }},
    max(parts.high_{{ lens }}) AS high_{{ lens }},
    {% endfor %}
    CAST(sum(parts.size) AS BIGINT) AS size,
    min(parts.first_row) AS first_row
FROM {{ parts }} AS parts
GROUP BY parts.label, parts.cell
HAVING sum(parts.size) >= {{ least }}
