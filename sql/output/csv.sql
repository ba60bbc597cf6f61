-- A batch of rows as the cells of a CSV file. DuckDB only.
-- Reads: batch (c0, c1, ...)
-- Version: 1
SELECT
    {% for column in columns %}
    {% set cell = "c" ~ loop.index0 %}
    {% if column.nested %}
    to_json({{ cell }})
    {% elif column.defused %}
    if({{ is_formula(cell, formula, signed_number) }}, '''', '') || {{ cell }}
    {% else %}
    {{ cell }}
    {% endif %}
    AS {{ identifier(column.name) }}{{ "," if not loop.last }}
    {% endfor %}
FROM batch
