-- The lenses that are columns or the user's SQL, and the colour. A lens that is no number is NULL.
-- Reads: rows (ductda_row, the columns that the lenses use; perhaps ductda_id and ductda_colour)
-- Produces: ductda_row, id, the lenses, perhaps colour
-- Version: 1
SELECT
    ductda_row,
    {% for name, expression in lenses.items() %}
    TRY_CAST((
        {{ expression }}
    ) AS DOUBLE) AS {{ name }},
    {% endfor %}
    {% if colour and colour.is_numeric %}
    CASE WHEN NOT isnan(ductda_colour - ductda_colour) THEN ductda_colour END AS colour,
    {% elif colour %}
    ductda_colour AS colour,
    {% endif %}
    {{ "ductda_id" if has_id else "ductda_row" }} AS id
FROM {{ rows }} AS picked
