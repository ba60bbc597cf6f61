-- Some columns of a wide table by name, and others as one list: of their type, or of DOUBLEs. DuckDB only.
-- Reads: rows (ductda_row, the lists that hold its columns, the columns that are in no list)
-- Produces: ductda_row, the named columns, and ductda_numbers if any column is listed
-- Version: 2
SELECT
    packed.ductda_row
{% for name, place in named.items() %}
    , packed.{{ place[0] ~ "[" ~ place[1] ~ "]" if place else identifier(name) }} AS {{ identifier(name) }}
{% endfor %}
{% if packs or loose %}
    {% set numbers %}
    {% if packs | length == 1 and not loose %}
    packed.{{ packs[0] }}
    {% else %}
    list_concat(
        {% for pack in packs %}
        TRY_CAST(packed.{{ pack }} AS DOUBLE[]),
        {% endfor %}
        [{% for name in loose %}TRY_CAST(packed.{{ identifier(name) }} AS DOUBLE), {% endfor %}]
    )
    {% endif %}
    {% endset %}
    , {{ items_at(numbers, positions) }} AS ductda_numbers
{% endif %}
FROM {{ rows }} AS packed
