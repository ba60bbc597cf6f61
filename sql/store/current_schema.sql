-- Where a connection looks for a table that is named without a schema.
-- Produces: database_name, schema_name
-- Version: 1
SELECT
    current_database() AS database_name,
    current_schema() AS schema_name
