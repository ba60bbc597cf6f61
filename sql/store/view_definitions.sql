-- The SQL of every view that is not DuckDB's own.
-- Produces: name, definition
-- Version: 1
SELECT
    lower(view_name) AS name,
    sql AS definition
FROM duckdb_views()
WHERE NOT internal AND sql IS NOT NULL
