-- The table or view that a name means, with or without quotes. DuckDB only.
-- Produces: table_catalog, table_schema, table_name
-- Version: 1
WITH spellings AS (
    SELECT
        table_catalog,
        table_schema,
        table_name,
        unnest([
            CASE WHEN in_search_path(table_catalog, table_schema) THEN table_name END,
            CASE WHEN table_catalog = current_database() THEN table_schema || '.' || table_name END,
            CASE WHEN table_schema = 'main' THEN table_catalog || '.' || table_name END,
            table_catalog || '.' || table_schema || '.' || table_name
        ]) AS spelling
    FROM information_schema.tables
)

SELECT
    table_catalog,
    table_schema,
    table_name
FROM spellings
WHERE lower(replace(spelling, '"', '')) = lower(replace({{ literal(name) }}, '"', ''))
ORDER BY
    spelling = {{ literal(name) }} DESC,
    table_catalog = 'temp' DESC,
    table_catalog = current_database() DESC,
    table_schema = current_schema() DESC
LIMIT 1
