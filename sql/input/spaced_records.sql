-- The lines of a file, split at runs of spaces and tabs. DuckDB only.
-- Produces: record, width, c1, c2, ...
-- Version: 1
WITH lines AS (
    SELECT
        row_number() OVER () - 1 AS record,
        CASE
            WHEN contains(line, '#')
                THEN regexp_replace(line, {{ literal(patterns.TRAILING_COMMENT) }}, '\1')
            ELSE line
        END AS line
    FROM read_csv(
        {{ literal(file) }},
        columns = { 'line': 'VARCHAR' },
        delim = '',
        quote = '',
        escape = '',
        new_line = '\n',
        header = false,
        {% if line_bytes %}
        max_line_size = {{ line_bytes }},
        buffer_size = {{ 2 * line_bytes }},
        {% endif %}
        auto_detect = false,
        hive_partitioning = false
    )
),

split AS (
    SELECT
        record,
        {% if has_quotes %}
        list_transform(
            regexp_extract_all(line, {{ literal(patterns.SPACED_CELL) }}),
            lambda cell: replace(regexp_replace(cell, '^"(.*)"$', '\1'), '""', '"')
        ) AS cells
        {% else %}
        list_filter(string_split(replace(line, chr(9), ' '), ' '), lambda cell: cell <> '') AS cells
        {% endif %}
    FROM lines
)

SELECT
    record,
    {% if layout.ignores_extra_cells %}
    least(len(cells), {{ width }}) AS width,
    {% else %}
    len(cells) AS width,
    {% endif %}
    {% for i in range(1, width + 1) %}
    cells[{{ i }}] AS c{{ i }},
    {% endfor %}
FROM split
WHERE cells IS NOT NULL
