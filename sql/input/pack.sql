-- A wide table with its columns of each plain type as one list. DuckDB only.
-- Reads: rows
-- Produces: the loose columns, then the lists
-- Version: 1
SELECT
    {% for name in loose %}
    {{ identifier(name) }},
    {% endfor %}
    {% for pack, names in lists.items() %}
    list_value({% for name in names %}{{ ", " if not loop.first }}{{ identifier(name) }}{% endfor %}) AS {{ pack }},
    {% endfor %}
FROM {{ rows }} AS wide
