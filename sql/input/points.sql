-- The points. Without an id column, the row number is the id.
-- Reads: rows
-- Produces: id, grp if the points are grouped, and x1, ... or xs
-- Version: 1
SELECT
{% if "id" not in keys %}
    CAST(ductda_row AS BIGINT) AS id,
{% endif %}
    {{ (keys + coordinates) | join(", ") }}
FROM {{ rows }} AS picked
