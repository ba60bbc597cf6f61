-- JSON files as one relation with the given types. DuckDB only.
-- `texts` names, for some columns of DOUBLEs, a further column with their integers as written.
-- Version: 2
SELECT
    *
{% if texts %}
    REPLACE (
        {% for name in texts %}
        CAST(given.{{ identifier(name) }} AS {{ types[name] }}) AS {{ identifier(name) }},
        {% endfor %}
    )
    {% for name, text in texts.items() %}
    , regexp_replace(given.{{ identifier(name) }}, '[-0-9]+[.eE][-+.eE0-9]*', 'float', 'g') AS {{ text }}
    {% endfor %}
{% endif %}
FROM read_json(
    [{% for file in files %}{{ literal(file) }}, {% endfor %}],
    columns = {
        {% for name, type in types.items() %}
        {{ literal(name) }}: {{ literal("VARCHAR" if name in texts else type) }},
        {% endfor %}
    },
    format = 'auto',
    records = true,
    hive_partitioning = false
) AS given
