-- One row for each point and axis.
-- Reads: points (the coordinates x1, ..., or the one list xs)
-- Produces: axis (from 1), value
-- Version: 2
{% if coordinates == ["xs"] %}
SELECT
    place + 1 AS axis,
    value
FROM (SELECT {{ item_rows("xs") }} FROM {{ points }} AS points) AS coordinates
{% else %}
SELECT
    CAST(substring(name, 2) AS INT) AS axis,
    value
FROM (SELECT {{ coordinates | join(", ") }} FROM {{ points }} AS points) AS coordinates
UNPIVOT (value FOR name IN ({{ coordinates | join(", ") }}))
{% endif %}
