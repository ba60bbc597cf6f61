-- The records of a delimited file as text, with nothing guessed. DuckDB only.
-- Produces: record, width, c1, c2, ...
-- Version: 1
SELECT
    row_number() OVER () - 1 AS record,
    -- Empty cells past the last column do not count. Only a cell that is absent is NULL.
    CASE
        WHEN c{{ width }} IS NOT NULL AND c{{ width + 1 }} IS NULL THEN {{ width }}
        {% for i in range(width + spare, width, -1) %}
        WHEN trim(c{{ i }}) <> '' THEN {{ i }}
        {% endfor %}
        ELSE list_count([{% for i in range(1, width + 1) %}c{{ i }}, {% endfor %}])
    END AS width,
    {% for i in range(1, width + 1) %}
    c{{ i }},
    {% endfor %}
FROM read_csv(
    {{ literal(file) }},
    columns = { {% for i in range(1, width + spare + 1) %}'c{{ i }}': 'VARCHAR', {% endfor %} },
    delim = {{ literal(layout.delimiter) }},
    quote = '"',
    escape = '"',
    new_line = '\n',
    nullstr = chr(13),
    null_padding = true,
    parallel = {{ not has_quotes }},
    header = false,
    {% if line_bytes %}
    max_line_size = {{ line_bytes }},
    buffer_size = {{ 2 * line_bytes }},
    {% endif %}
    auto_detect = false,
    hive_partitioning = false
)
{% if has_quotes %}
WHERE c1 IS DISTINCT FROM {{ literal(last_line) }}
{% endif %}
