-- Parquet files as one relation, numbered if `starts` gives each file's first row. DuckDB only.
-- Produces: ductda_row, and the files' columns
-- Version: 1
SELECT
{% if starts %}
    file_row_number + {{ list_function() }}({{ starts | join(", ") }})[CAST(file_index AS BIGINT) + 1] AS ductda_row,
{% endif %}
    *
FROM read_parquet(
    [{% for file in files %}{{ literal(file) }}, {% endfor %}],
    -- Otherwise the first file's integers would round the fractions of the others.
    union_by_name = true,
    {% if files | length == 1 %}
    hive_partitioning = false,
    {% endif %}
    -- A folder's name, such as year=2020, is a label and no coordinate.
    hive_types_autocast = false
)
