-- Each set as one bit string or one list, whose items have the type `cast` if there is one.
-- Reads: rows (ductda_row, the keys, and c0 or the flags c0, c1, ...)
-- Produces: ductda_row, the keys, cells
-- Version: 2
SELECT
    {{ (["ductda_row"] + keys) | join(", ") }},
    {% if form == "flag" %}
    {{ list_function() }}(
        {% for cell in cells %}
        coalesce(TRY_CAST({{ cell }} AS DOUBLE), CAST(TRY_CAST({{ cell }} AS BOOLEAN) AS DOUBLE))
        {{- "," if not loop.last }}
        {% endfor %}
    ) AS cells
    {% elif form == "bits" %}
    c0 AS cells
    {% elif form == "list" %}
    {{ as_list_of("c0", cast) }} AS cells
    {% elif form == "booleans" %}
    {{ as_list_of(as_list_of(written_items("c0"), "BOOLEAN"), "TINYINT") }} AS cells
    {% else %}
    {{ as_list_of(written_items("c0"), "DOUBLE" if form == "numbers" else none) }} AS cells
    {% endif %}
FROM {{ rows }} AS picked
