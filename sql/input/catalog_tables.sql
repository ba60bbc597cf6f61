-- The tables and views of one catalog, without those that hold ductda's phases. DuckDB only.
-- Produces: name, with its schema unless that is main; table_schema, table_name, is_view
-- Version: 1
SELECT
    if(table_schema = 'main', '', table_schema || '.') || table_name AS name,
    table_schema,
    table_name,
    table_type = 'VIEW' AS is_view
FROM information_schema.tables
WHERE table_catalog = {{ literal(catalog) }} AND table_schema <> 'ductda_store'
ORDER BY table_schema <> 'main', name
