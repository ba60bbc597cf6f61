-- The coordinates of a range of groups, for the kernel that triangulates them.
-- Reads: points (vertex, x1, ...)
-- Produces: vertex, x1, ...
-- Version: 1
SELECT
    vertex,
    {{ columns | join(", ") }}
FROM {{ points }} AS points
WHERE vertex >= {{ start }} AND vertex < {{ stop }}
