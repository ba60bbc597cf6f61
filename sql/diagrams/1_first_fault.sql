-- The first row that is no bar. A row with neither a birth nor a death only lists its group.
-- Reads: rows (ductda_row, birth, death, birth_cell, death_cell; dim and grp if the input has them)
-- Produces: ductda_row, name
-- Version: 1
SELECT
    ductda_row,
    name
FROM (
    SELECT
        ductda_row,
        CASE
            {% if grouped %}
            WHEN grp IS NULL THEN 'grp'
            {% endif %}
            WHEN birth_cell IS NULL AND death_cell IS NULL THEN NULL
            {% if has_dim %}
            WHEN NOT (dim BETWEEN 0 AND {{ highest }} AND dim = round(dim)) THEN 'dim'
            {% endif %}
            WHEN isnan(birth) THEN 'birth'
            WHEN isnan(death) THEN 'death'
        END AS name
    FROM {{ rows }} AS picked
) AS faults
WHERE name IS NOT NULL
ORDER BY ductda_row
LIMIT 1
