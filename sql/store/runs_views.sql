-- The views that each earlier run of one analysis shows, and what it read.
-- Produces: run, command, views, inputs, source
-- Version: 2
SELECT
    run,
    command,
    views,
    -- A record that lists no checksums has them as the names of the tables that hold its input.
    coalesce(
        CAST(json_extract(options, '$.input_checksums') AS VARCHAR[]),
        regexp_extract_all(array_to_string(phases, ' '), '\b(points|edge_list|entries|holdings)_\w+')
    ) AS inputs,
    json_extract_string(summary, '$.input') AS source
FROM ductda_store.runs
WHERE schema_name = {{ literal(schema) }}
ORDER BY finished_at DESC
