-- The distinct points of each group, each with the least of its numbers and a count of its copies.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: vertex, copies, group_number if grouped, and x1, ... or xs
-- Version: 1
SELECT
    min(vertex) AS vertex,
    count(*) AS copies,
    {{ (space.keys[1:] + space.metric.columns) | join(", ") }}
FROM {{ points }} AS points
GROUP BY {{ (space.keys[1:] + space.metric.columns) | join(", ") }}
