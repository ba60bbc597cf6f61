-- Each column of a text file under its name and type, and again as it was written. DuckDB only.
-- Reads: cells
-- Produces: ductda_row, the user's columns, ductda_text_1, ductda_text_2, ...
-- Version: 2
SELECT
    ductda_row,
{% for column, type in columns %}
    {% set cell = "cells.c" ~ loop.index %}
    {% if type == "DOUBLE" and layout.decimal == "," %}
    -- Beside decimal commas, a point may mark thousands, so it is no number.
    TRY_CAST(translate({{ cell }}, ',._', '.??') AS DOUBLE)
    {% elif type == "DOUBLE" %}
    -- DuckDB would read 1_0 as 10.
    TRY_CAST(CASE WHEN NOT contains({{ cell }}, '_') THEN {{ cell }} END AS DOUBLE)
    {% elif type == "DOUBLE[]" %}
    -- PostgreSQL writes braces, and NumPy no commas.
    TRY_CAST(CASE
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
