-- Parquet files as one relation; without `paths`, only their own columns. DuckDB only.
-- `starts` has each file's first row, `labels` its folders' names and `ranges` its pandas index.
-- Produces: ductda_row, the files' columns, and one column for each label and range
-- Version: 2
SELECT
{% if not paths %}
    *
{% else %}
    {% if hides_places %}
    -- Columns of the files hide DuckDB's own file_index and file_row_number.
    {% set file %}list_position([{% for path in paths %}{{ literal(path) }}, {% endfor %}], ductda_file){% endset %}
    {% set place = "(row_number() OVER () - 1 - " ~ starts ~ "[" ~ file ~ "])" %}
    row_number() OVER () - 1 AS ductda_row,
    * EXCLUDE (ductda_file)
    {% else %}
    {% set file = "CAST(file_index AS BIGINT) + 1" %}
    {% set place = "file_row_number" %}
    file_row_number + {{ list_function() }}({{ starts | join(", ") }})[{{ file }}] AS ductda_row,
    *
    {% endif %}
    -- A folder's name, such as year=2020, is text: a label and no coordinate.
    {% for name, values in labels.items() %}
    , CAST({{ list_function() }}(
        {% for value in values %}{{ "NULL" if value is none else literal(value) }}{{ ", " if not loop.last }}{% endfor %}
    )[{{ file }}] AS STRING) AS {{ identifier(name) }}
    {% endfor %}
    {% for name, each in ranges.items() %}
    , CAST(
        {{ list_function() }}({{ each | map(attribute="start", default="NULL") | join(", ") }})[{{ file }}]
        + {{ list_function() }}({{ each | map(attribute="step", default="NULL") | join(", ") }})[{{ file }}] * {{ place }}
        AS BIGINT
    ) AS {{ identifier(name) }}
    {% endfor %}
{% endif %}
FROM read_parquet(
    [{% for file in files %}{{ literal(file) }}, {% endfor %}],
    {% if paths and hides_places %}
    filename = 'ductda_file',
    {% endif %}
    -- Otherwise the first file's integers would round the fractions of the others.
    union_by_name = true,
    -- DuckDB would take the folders above the input too, and let their names overwrite columns.
    hive_partitioning = false
)
