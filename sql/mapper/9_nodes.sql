-- The nodes that have enough rows.
-- Reads: parts (label, cell, size, first_row, each lens's low_ and high_ end)
-- Produces: the same columns, for each label
-- Version: 1
SELECT
    label,
    cell,
    {% for lens in lenses %}
    min(low_{{ lens }}) AS low_{{ lens }},
    max(high_{{ lens }}) AS high_{{ lens }},
    {% endfor %}
    CAST(sum(size) AS BIGINT) AS size,
    min(first_row) AS first_row
FROM {{ parts }} AS parts
GROUP BY label, cell
HAVING sum(parts.size) >= {{ least }}
