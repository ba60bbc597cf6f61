-- The database that a connection writes to.
-- Produces: database_name, path, readonly, connections
-- Version: 1
SELECT
    database_name,
    path,
    readonly,
    (SELECT counted.count FROM duckdb_connection_count() AS counted) AS connections
FROM duckdb_databases()
WHERE database_name = current_database()
