-- Each source with the vertices of its group, which are `size` numbers from `first_vertex` on.
-- Reads: sources and members (vertex, group_number)
-- Produces: vertex, first_vertex, size
-- Version: 1
SELECT
    sources.vertex,
    spans.first_vertex,
    spans.size
FROM {{ sources }} AS sources
INNER JOIN (
    SELECT
        group_number,
        min(vertex) AS first_vertex,
        count(*) AS size
    FROM {{ members }} AS members
    GROUP BY group_number
) AS spans ON sources.group_number = spans.group_number
ORDER BY sources.vertex
