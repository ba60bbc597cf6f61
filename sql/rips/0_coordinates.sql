-- One row for each point and axis, so that one query can treat all the axes.
-- Reads: points (x1, x2, ...)
-- Produces: axis (from 1), value
-- Version: 2
SELECT
    CAST(substring(name, 2) AS INT) AS axis,
    value
FROM (SELECT {{ columns | join(", ") }} FROM {{ points }} AS points) AS coordinates
UNPIVOT (value FOR name IN ({{ columns | join(", ") }}))
