-- The rows of some files, numbered from 0: a row's place in its file, plus the rows of the files
-- before it.
-- Reads: files (ductda_file, ductda_place, ...), starts (file, first_row) if there are several
-- Produces: the number, and the files' own columns
-- Version: 1
SELECT
    CAST(files.ductda_place{{ " + starts.first_row" if starts }} AS {{ sql_type }}) AS {{ number_column }}
    {% for name in names %}
    , files.{{ identifier(name) }}
    {% endfor %}
FROM {{ files }} AS files
{% if starts %}
INNER JOIN {{ starts }} AS starts ON files.ductda_file = starts.file
{% endif %}
