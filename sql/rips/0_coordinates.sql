-- One row for each point and axis.
-- Reads: points (x1, ...)
-- Produces: axis (from 1), value
-- Version: 1
SELECT
    CAST(substring(name, 2) AS INT) AS axis,
    value
FROM (SELECT {{ coordinates | join(", ") }} FROM {{ points }} AS points) AS coordinates
UNPIVOT (value FOR name IN ({{ coordinates | join(", ") }}))
