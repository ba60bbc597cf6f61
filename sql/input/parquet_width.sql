-- About how many columns a Parquet file has: the parts of a nested one count too. DuckDB only.
-- Produces: width
-- Version: 1
SELECT count(*) - 1 AS width
FROM parquet_schema({{ literal(file) }})
