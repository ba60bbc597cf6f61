-- The first row with a missing id or group, or with a coordinate that is not finite.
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
            {% for x in coordinates %}
            {% set name = first_not_finite(x) if x == "xs" else literal(x) %}
            WHEN {{ "TRUE" if x == "xs" else "isnan(" ~ x ~ " - " ~ x ~ ")" }} THEN {{ name }}
            {% endfor %}
        END AS name
    FROM {{ rows }} AS picked
) AS faults
WHERE name IS NOT NULL
ORDER BY ductda_row
LIMIT 1
