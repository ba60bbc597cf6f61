-- Cuts the points, in the order of their numbers, into stripes of `size` points each.
-- Reads: points (vertex, group_number if grouped)
-- Produces: first_vertex, last_vertex, first_group, last_group, points
-- Version: 1
WITH numbered AS (
    SELECT
        vertex,
        {{ "group_number" if grouped else "0" }} AS group_number,
        row_number() OVER (ORDER BY vertex) - 1 AS place
    FROM {{ points }} AS points
)

SELECT
    min(vertex) AS first_vertex,
    max(vertex) AS last_vertex,
    min(group_number) AS first_group,
    max(group_number) AS last_group,
    count(*) AS points
FROM numbered
GROUP BY floor(place / {{ size }})
ORDER BY first_vertex
