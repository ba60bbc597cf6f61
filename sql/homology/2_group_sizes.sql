-- How many points and edges each group has, in the order of the groups.
-- Reads: groups (group_number, points), edges (v0), vertices
-- Produces: points, edges
-- Version: 1
WITH counted AS (
    SELECT
        {{ group_number_of(vertices) }} AS group_number,
        count(*) AS edges
    FROM {{ edges }} AS edges
    {{ group_join(vertices, "edges.v0") }}
    GROUP BY {{ group_number_of(vertices) }}
)

SELECT
    clouds.points,
    coalesce(counted.edges, 0) AS edges
FROM {{ groups }} AS clouds
LEFT JOIN counted ON clouds.group_number = counted.group_number
ORDER BY clouds.group_number
