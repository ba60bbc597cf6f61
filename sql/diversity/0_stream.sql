-- The rows of a stream, each with the first of its cells that cannot be used. DuckDB only.
-- Reads: rows (ductda_row, id if it has ids, items if the coordinates are a list, x1, ...)
-- Produces: vertex, id, fault, the others, x1, ...
-- Version: 2
SELECT
    ductda_row AS vertex,
    {{ "id" if has_ids else "ductda_row" }} AS id,
    CASE
        {% if has_ids %}
        WHEN id IS NULL THEN 'id'
        {% endif %}
        {% for name, length in lengths.items() %}
        WHEN {{ name }} IS DISTINCT FROM {{ length }} THEN '{{ name }}'
        {% endfor %}
        {% for x in coordinates %}
        WHEN NOT isfinite({{ x }}) THEN '{{ x }}'
        {% endfor %}
        {% for x in integers %}
        WHEN abs({{ x }}) >= {{ exact }} THEN 'large_{{ x }}'
        {% endfor %}
        {% if metric == "haversine" %}
        WHEN abs(x1) > 90 THEN 'latitude'
        {% elif metric in ("cosine", "angular") %}
        WHEN {{ coordinates | join(" = 0 AND ") }} = 0 THEN 'direction'
        {% endif %}
    END AS fault,
    {{ (others + coordinates) | join(", ") }}
FROM {{ rows }} AS picked
