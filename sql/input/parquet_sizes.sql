-- How many rows each Parquet file has, in the order given. DuckDB only.
-- Produces: size
-- Version: 1
SELECT num_rows AS size
FROM parquet_file_metadata([{% for file in files %}{{ literal(file) }}, {% endfor %}])
ORDER BY list_position([{% for path in paths %}{{ literal(path) }}, {% endfor %}], file_name)
