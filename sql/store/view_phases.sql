-- The kept phases that a view reads, found by their names in its SQL. Each name ends in a hash, so
-- none matches by chance.
-- Produces: table_name
-- Version: 1
SELECT phases.table_name
FROM duckdb_tables() AS phases
INNER JOIN duckdb_views() AS shown
    ON phases.database_name = shown.database_name AND contains(shown.sql, phases.table_name)
WHERE
    phases.database_name = current_database()
    AND phases.schema_name = 'ductda_store'
    AND lower(shown.schema_name) = {{ literal(schema) }}
    AND shown.view_name = {{ literal(view) }}
