-- Every pair of points in the same group. Block products find the close ones among these without
-- listing them all.
-- Reads: points (vertex, group_number if grouped)
-- Produces: v0 < v1
-- Version: 1
SELECT
    a.vertex AS v0,
    b.vertex AS v1
FROM {{ points }} AS a
INNER JOIN {{ points }} AS b
    ON a.vertex < b.vertex{{ " AND a.group_number = b.group_number" if grouped }}
