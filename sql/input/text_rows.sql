-- Each column of a text file under its name and type, and again as it was written. DuckDB only.
-- Reads: cells
-- Produces: ductda_row, the user's columns, ductda_text_1, ductda_text_2, ...; of a wide file,
--     only some columns, and those at the `listed` positions as the list ductda_numbers
-- Version: 4
SELECT
    ductda_row,
{% if listed %}
    list_transform(
        {{ items_at("cells.all_cells", listed) }}, lambda cell: {{ number_in("cell", layout.decimal) }}
    ) AS ductda_numbers,
{% endif %}
{% for position, column, type in columns %}
    {% set cell = "cells.c" ~ position %}
    {% if type == "DOUBLE" %}
    {{ number_in(cell, layout.decimal) }}
    {% elif type == "DOUBLE[]" %}
    -- PostgreSQL and Python's sets have braces, and NumPy writes no commas.
    TRY_CAST(CASE
        WHEN {{ cell }} = 'set()' THEN '[]'
        WHEN prefix({{ cell }}, '{') THEN translate({{ cell }}, '{}', '[]')
        WHEN contains({{ cell }}, ',') OR NOT suffix({{ cell }}, ']') THEN {{ cell }}
        ELSE '[' || array_to_string(regexp_extract_all({{ cell }}, '[^\[\]\s]+'), ',') || ']'
    END AS DOUBLE[])
    {% else %}
    TRY_CAST({{ cell }} AS {{ type }})
    {% endif %}
        AS {{ identifier(column.name) }},
    {{ cell }} AS {{ column.text }},
{% endfor %}
FROM {{ cells }} AS cells
