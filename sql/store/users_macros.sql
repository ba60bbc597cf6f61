-- The macros that ductda did not make.
-- Produces: name
-- Version: 1
SELECT DISTINCT lower(function_name) AS name
FROM duckdb_functions()
WHERE
    NOT internal
    AND database_name IN (current_database(), 'temp')
    AND schema_name = current_schema()
    AND comment IS DISTINCT FROM {{ literal(mark) }}
