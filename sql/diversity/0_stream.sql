-- The rows of a stream, each with the first of its cells that cannot be used. DuckDB only.
-- Reads: rows (ductda_row, id if it has ids, items if the coordinates are a list, x1, ..., xs or cells)
-- Produces: vertex, id, fault, the others, and x1, ..., xs or cells
-- Version: 4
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
        {% if metric == "jaccard" %}
        WHEN cells IS NULL THEN 'set'
        {% elif coordinates == ["xs"] %}
        WHEN {{ first_not_finite("xs") }} IS NOT NULL THEN {{ first_not_finite("xs") }}
        {% if integers %}
        {% set are_large = each_item(items_at("xs", integers), "abs(item) >= " ~ exact) %}
        WHEN list_contains({{ are_large }}, TRUE)
            THEN 'large_x' || CAST('{{ integers }}' AS INT[])[list_position({{ are_large }}, TRUE)]
        {% endif %}
        {% else %}
        {% for x in coordinates %}
        WHEN NOT isfinite({{ x }}) THEN '{{ x }}'
        {% endfor %}
        {% for position in integers %}
        WHEN abs(x{{ position }}) >= {{ exact }} THEN 'large_x{{ position }}'
        {% endfor %}
        {% endif %}
        {% if metric == "haversine" %}
        WHEN abs(x1) > 90 THEN 'latitude'
        {% elif metric == "correlation" %}
        WHEN {{ coordinate_span(coordinates) }} = 0 THEN 'constant'
        {% elif metric in ("cosine", "angular") and coordinates == ["xs"] %}
        WHEN {{ greatest_item(each_item("xs", "abs(item)")) }} = 0 THEN 'direction'
        {% elif metric in ("cosine", "angular") %}
        WHEN {{ coordinates | join(" = 0 AND ") }} = 0 THEN 'direction'
        {% endif %}
    END AS fault,
    {{ (others + coordinates) | join(", ") }}
FROM {{ rows }} AS picked
