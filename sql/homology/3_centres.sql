-- In each group, the first vertex to be joined to all others, if there is one. That happens at the
-- enclosing radius. From then on the complex is a cone, so no bar begins or ends later.
-- Reads: edges (v0, v1, filtration), groups (group_number, points), vertices
-- Produces: group_number, centre, radius
-- Version: 1
WITH ends AS (
    SELECT
        v0 AS vertex,
        filtration
    FROM {{ edges }} AS edges
    UNION ALL
    SELECT
        v1 AS vertex,
        filtration
    FROM {{ edges }} AS edges
),

reach AS (
    SELECT
        vertex,
        count(*) AS neighbours,
        max(filtration) AS radius
    FROM ends
    GROUP BY vertex
),

candidates AS (
    SELECT
        clouds.group_number,
        reach.vertex,
        reach.radius,
        row_number() OVER (
            PARTITION BY clouds.group_number ORDER BY reach.radius, reach.vertex
        ) AS place
    FROM reach
    {{ group_join(vertices, "reach.vertex") }}
    INNER JOIN {{ groups }} AS clouds ON {{ group_number_of(vertices) }} = clouds.group_number
    WHERE reach.neighbours = clouds.points - 1
)

SELECT
    group_number,
    vertex AS centre,
    radius
FROM candidates
WHERE place = 1
