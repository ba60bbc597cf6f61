-- The distinct points of each group, called places. Each has the least of its vertex numbers, the
-- number of its copies, and the part in which the kernel searches it.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: vertex, copies, part, group_number, and x1, ... or xs
-- Version: 1
SELECT
    min(vertex) AS vertex,
    count(*) AS copies,
    {{ shifted_right("min(vertex)", part_bits) }} AS part,
    {{ "group_number" if grouped else "0" }} AS group_number,
    {{ metric.columns | join(", ") }}
FROM {{ points }} AS points
GROUP BY {{ "group_number, " if grouped }}{{ metric.columns | join(", ") }}
