-- Turns a database's foreign keys into conflicts. Each table has a resource of its own, which is
-- held by that table and by every table that it refers to. Holders of one resource conflict. DuckDB
-- only.
-- Produces: item, resource
-- Version: 2
WITH tables AS (
    SELECT
        schema_name,
        table_name,
        table_oid,
        if(schema_name = 'main', table_name, schema_name || '.' || table_name) AS item
    FROM duckdb_tables()
    WHERE database_name = current_database() AND schema_name <> {{ literal(own_schema) }}
)

-- A resource is named after its table, because an oid changes when the database is opened again.
SELECT item, item AS resource
FROM tables
UNION ALL
SELECT referred.item, referring.item AS resource
FROM duckdb_constraints() AS constraints
INNER JOIN tables AS referring ON constraints.table_oid = referring.table_oid
INNER JOIN tables AS referred
    ON constraints.schema_name = referred.schema_name
    AND lower(constraints.referenced_table) = lower(referred.table_name)
WHERE constraints.database_name = current_database() AND constraints.constraint_type = 'FOREIGN KEY'
