-- Every pair of points in a group: what block products stand in for.
-- Reads: points (vertex, group_number if grouped)
-- Produces: v0 < v1
-- Version: 1
SELECT
    a.vertex AS v0,
    b.vertex AS v1
FROM {{ points }} AS a
INNER JOIN {{ points }} AS b
    ON a.vertex < b.vertex{{ " AND a.group_number = b.group_number" if grouped }}
