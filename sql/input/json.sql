-- JSON files as one relation with the given types. DuckDB only.
-- Version: 1
SELECT *
FROM read_json(
    [{% for file in files %}{{ literal(file) }}, {% endfor %}],
    columns = {
        {% for name, type in types.items() %}
        {{ literal(name) }}: {{ literal(type) }},
        {% endfor %}
    },
    format = 'auto',
    records = true,
    hive_partitioning = false
)
