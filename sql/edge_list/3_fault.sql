-- Finds a bad edge: one with a missing or undeclared id, or with a value out of bounds. If
-- `numbered`, it is the first such edge. NaN sorts above infinity, so it is always out of bounds.
-- Reads: rows (src, dst, perhaps grp, value and ductda_row)
-- Produces: name, ductda_row if numbered
-- Version: 1
SELECT *
FROM (
    SELECT
        {{ "ductda_row," if numbered }}
        CASE
            WHEN src IS NULL THEN 'src'
            WHEN dst IS NULL THEN 'dst'
            {% for end in ["src", "dst"] if declared is not none %}
            WHEN coalesce(TRY_CAST({{ end }} AS BIGINT), -1)
                NOT BETWEEN {{ declared.start }} AND {{ declared.stop - 1 }} THEN '{{ end }}'
            {% endfor %}
            {% if "grp" in columns %}
            WHEN grp IS NULL THEN 'grp'
            {% endif %}
            {% if "value" in columns %}
            WHEN value NOT BETWEEN {{ bounds[0] }} AND {{ bounds[1] }} THEN 'value'
            {% endif %}
        END AS name
    FROM {{ rows }} AS checked
) AS faults
WHERE name IS NOT NULL
{{ "ORDER BY ductda_row" if numbered }}
LIMIT 1
