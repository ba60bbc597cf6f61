-- Everything that a database holds, by name.
-- Produces: name
-- Version: 1
WITH everything AS (
    SELECT database_name, table_name AS name, internal FROM duckdb_tables()
    UNION ALL
    SELECT database_name, view_name AS name, internal FROM duckdb_views()
    UNION ALL
    SELECT database_name, schema_name AS name, internal FROM duckdb_schemas()
    UNION ALL
    SELECT database_name, type_name AS name, internal FROM duckdb_types()
    UNION ALL
    SELECT database_name, sequence_name AS name, FALSE AS internal FROM duckdb_sequences()
)

SELECT name
FROM everything
WHERE database_name = current_database() AND NOT internal
