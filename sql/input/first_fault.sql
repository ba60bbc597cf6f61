-- The first missing key or coordinate that is not finite.
-- Reads: rows
-- Produces: ductda_row, name
-- Version: 1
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
            {% for x in coordinates %}
            WHEN isnan({{ x }} - {{ x }}) THEN '{{ x }}'
            {% endfor %}
        END AS name
    FROM {{ rows }} AS picked
) AS faults
WHERE name IS NOT NULL
ORDER BY ductda_row
LIMIT 1
