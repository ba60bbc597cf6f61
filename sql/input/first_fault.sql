-- The first missing key or coordinate that is not finite.
-- Reads: rows (ductda_row, the keys, and x1, ... or xs)
-- Produces: ductda_row, name
-- Version: 2
SELECT
    ductda_row,
    name
FROM (
    SELECT
        ductda_row,
        CASE
            {% for key in keys %}
            WHEN {{ key }} IS NULL THEN '{{ key }}'
            {% endfor %}
            {% if coordinates == ["xs"] %}
            WHEN xs IS NOT NULL THEN {{ first_not_finite("xs") }}
            {% else %}
            {% for x in coordinates %}
            WHEN isnan({{ x }} - {{ x }}) THEN '{{ x }}'
            {% endfor %}
            {% endif %}
        END AS name
    FROM {{ rows }} AS picked
) AS faults
WHERE name IS NOT NULL
ORDER BY ductda_row
LIMIT 1
