-- The record behind a row number, or else the first one of another width. DuckDB only.
-- Reads: cells
-- Produces: record, width
-- Version: 1
SELECT
    record,
    width
FROM {{ cells }} AS cells
{% if row is none %}
WHERE width <> {{ width }}
ORDER BY record
{% else %}
WHERE ductda_row = {{ row }}
{% endif %}
LIMIT 1
