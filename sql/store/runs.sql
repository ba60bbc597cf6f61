-- The run record of one analysis, as users see it.
-- Reads: ductda_store.runs, ductda_store.format
-- Version: 1
SELECT
    runs.command,
    runs.finished_at,
    json_keys(runs.views) AS views,
    runs.options,
    runs.summary,
    runs.sql_files,
    runs.ductda_version,
    format.version AS format_version
FROM ductda_store.runs AS runs
CROSS JOIN ductda_store.format AS format
WHERE runs.schema_name = {{ literal(schema) }}
