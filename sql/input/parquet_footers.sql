-- Each Parquet file's number of rows and what pandas noted in it, in the order given. DuckDB only.
-- Produces: size, pandas
-- Version: 1
{% set listed %}[{% for file in files %}{{ literal(file) }}, {% endfor %}]{% endset %}
SELECT
    footers.num_rows AS size,
    notes.value AS pandas
FROM parquet_file_metadata({{ listed }}) AS footers
LEFT JOIN parquet_kv_metadata({{ listed }}) AS notes
    ON footers.file_name = notes.file_name AND notes.key = encode('pandas')
ORDER BY list_position([{% for path in paths %}{{ literal(path) }}, {% endfor %}], footers.file_name)
