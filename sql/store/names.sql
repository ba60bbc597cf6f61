-- The words that the prompt completes: the user's tables, views and columns, and SQL's keywords.
-- Produces: name
-- Version: 1
SELECT unnest([table_name, column_name]) AS name
FROM duckdb_columns()
WHERE NOT internal AND schema_name != 'ductda_store'
UNION
SELECT upper(keyword_name) AS name
FROM duckdb_keywords()
