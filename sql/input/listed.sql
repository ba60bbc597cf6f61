-- Rows with their coordinates as one list, in which NaN stands for whatever is no number.
-- Reads: rows (ductda_row, the keys, and either the list xs or the DOUBLEs x1, x2, ...)
-- Produces: ductda_row, the keys, xs
-- Version: 1
SELECT
    {{ (["ductda_row"] + keys) | join(", ") }},
    {% if coordinates == ["xs"] %}
    {{ each_item("xs", "coalesce(TRY_CAST(item AS DOUBLE), CAST('NaN' AS DOUBLE))") }} AS xs
    {% else %}
    {{ list_function() }}({{ coordinates | join(", ") }}) AS xs
    {% endif %}
FROM {{ rows }} AS picked
