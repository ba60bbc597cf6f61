-- The rows of a wide text file as lists of cells, with the cells at some positions also as columns.
-- DuckDB only.
-- Reads: lines (ductda_row, line), where a carriage return separates the cells
-- Produces: ductda_row, width, all_cells, and c1, c2, ... for the given positions
-- Version: 1
SELECT
    ductda_row,
    {{ width }} AS width,
    {% for position in positions %}
    nullif(all_cells[{{ position }}], '') AS c{{ position }},
    {% endfor %}
    all_cells
FROM (
    SELECT
        ductda_row,
        string_split(line, chr(13)) AS all_cells
    FROM {{ lines }} AS lines
) AS split
