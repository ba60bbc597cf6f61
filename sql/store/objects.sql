-- The tables and views of one schema, and whether ductda made them.
-- Produces: name, ours
-- Version: 1
SELECT
    lower(table_name) AS name,
    coalesce(table_comment = {{ literal(mark) }}, FALSE) AS ours
FROM information_schema.tables
WHERE table_catalog = current_database() AND lower(table_schema) = lower({{ literal(schema) }})
