-- A row if a function gives a table. DuckDB only.
-- Produces: function_name
-- Version: 1
SELECT DISTINCT function_name
FROM duckdb_functions()
WHERE lower(function_name) = {{ literal(name) }} AND function_type IN ('table', 'table_macro')
