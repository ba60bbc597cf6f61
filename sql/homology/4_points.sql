-- The points of a range of groups, in order, for a kernel that finds their simplices itself.
-- Reads: points (vertex, and x1, ... or xs)
-- Produces: x1, ... or xs
-- Version: 1
SELECT {{ metric.columns | join(", ") }}
FROM {{ points }} AS points
WHERE vertex >= {{ start }} AND vertex < {{ stop }}
ORDER BY vertex
