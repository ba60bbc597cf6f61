-- A batch of rows as lines of JSON, with the commas between them. JSON has no infinity, so that is
-- written as 1e999, which parsers read as infinity. DuckDB only.
-- Reads: batch (c0, c1, ...)
-- Produces: line
-- Version: 1
SELECT
    {% if comma_from %}
    if(row_number() OVER () >= {{ comma_from }}, ',', '') ||
    {% endif %}
    '{'
    {% for column in columns %}
    {% set cell = "c" ~ loop.index0 %}
    || '{{ "," if not loop.first }}' || to_json({{ literal(column.name) }}) || ':' || coalesce(
        {% if column.real %}
        replace(replace(to_json({{ cell }}), 'Infinity', '1e999'), 'NaN', 'null'),
        {% else %}
        CAST(to_json({{ cell }}) AS VARCHAR),
        {% endif %}
        'null'
    )
    {% endfor %}
    || '}' AS line
FROM batch
