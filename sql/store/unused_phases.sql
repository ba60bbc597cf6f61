-- The kept phases that no recorded run uses.
-- Produces: table_name
-- Version: 1
SELECT table_name
FROM duckdb_tables()
WHERE
    database_name = current_database()
    AND schema_name = 'ductda_store'
    AND comment = {{ literal(mark) }}
    AND table_name NOT IN (SELECT unnest(runs.phases) FROM ductda_store.runs AS runs)
