-- How many cells of a batch a spreadsheet would run. DuckDB only.
-- Reads: batch (c0, c1, ...)
-- Produces: cells
-- Version: 1
SELECT
    0
    {% for column in columns %}
    {% if column.defused %}
    + count(*) FILTER ({{ is_formula("c" ~ loop.index0, formula, signed_number) }})
    {% endif %}
    {% endfor %}
    AS cells
FROM batch
