-- The schemas that a connection has open, each with its database and that one's file, if any.
-- Produces: database_name, schema_name, path
-- Version: 1
SELECT
    schemas.database_name,
    schemas.schema_name,
    files.path
FROM duckdb_schemas() AS schemas
INNER JOIN duckdb_databases() AS files ON schemas.database_oid = files.database_oid
