-- The first row in which a value is missing, or is no number in a column of numbers.
-- Reads: rows (ductda_row, and the columns of picks)
-- Produces: ductda_row, name
-- Version: 1
SELECT
    ductda_row,
    name
FROM (
    SELECT
        ductda_row,
        CASE
            {% for name, pick in picks.items() %}
            WHEN {{ "isnan(" ~ name ~ ")" if pick.form == "number" else name ~ " IS NULL" }}
                THEN '{{ name }}'
            {% endfor %}
        END AS name
    FROM {{ rows }} AS picked
) AS faults
WHERE name IS NOT NULL
ORDER BY ductda_row
LIMIT 1
