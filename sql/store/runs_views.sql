-- The views that each earlier run of one analysis shows.
-- Produces: run, views
-- Version: 1
SELECT
    run,
    views
FROM ductda_store.runs
WHERE schema_name = {{ literal(schema) }}
