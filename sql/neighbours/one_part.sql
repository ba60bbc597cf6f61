-- Points that all fit in memory are one part, in which each is also a query.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: part, vertex, group_number, and x1, ... or xs
-- Version: 1
SELECT
    0 AS part,
    vertex,
    {{ "group_number" if space.grouped else "0" }} AS group_number,
    {{ space.metric.columns | join(", ") }}
FROM {{ points }} AS points
