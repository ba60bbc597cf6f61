-- The record that has a given row number. With no row number, the first record that has the wrong
-- number of cells. DuckDB only.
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
