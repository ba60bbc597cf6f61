-- An edge with a missing or undeclared id or a value out of bounds; if `numbered`, the first one.
-- NaN sorts above infinity, so it is out of any bounds.
-- Reads: rows (src, dst, perhaps grp, value and ductda_row)
-- Produces: name, ductda_row if numbered
-- Version: 1
SELECT *
FROM (
    SELECT
        {{ "ductda_row," if numbered }}
        CASE
            {% for column in columns %}
            {% if column == "value" %}
            WHEN value NOT BETWEEN {{ bounds[0] }} AND {{ bounds[1] }} THEN 'value'
            {% elif declared is not none %}
            WHEN coalesce(TRY_CAST({{ column }} AS BIGINT), -1)
                NOT BETWEEN {{ declared.start }} AND {{ declared.stop - 1 }} THEN '{{ column }}'
            {% else %}
            WHEN {{ column }} IS NULL THEN '{{ column }}'
            {% endif %}
            {% endfor %}
        END AS name
    FROM {{ rows }} AS checked
) AS faults
WHERE name IS NOT NULL
{{ "ORDER BY ductda_row" if numbered }}
LIMIT 1
