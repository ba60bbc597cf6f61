-- In each group, the first vertex to be joined to all the others, if there is one. The distance at
-- which that happens is the enclosing radius. From then on the complex is a cone, so no bar begins
-- or ends later.
-- Reads: edges (v0, v1, filtration), groups (group_number, points), vertices
-- Produces: group_number, centre, radius
-- Version: 2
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
        reach.radius
    FROM reach
    {{ group_join(vertices, "reach.vertex") }}
    INNER JOIN {{ groups }} AS clouds ON {{ group_number_of(vertices) }} = clouds.group_number
    WHERE reach.neighbours = clouds.points - 1
),

-- Not a window, which Spark would run in one task when there is one group.
enclosing AS (
    SELECT
        group_number,
        min(radius) AS radius
    FROM candidates
    GROUP BY group_number
)

SELECT
    enclosing.group_number,
    min(candidates.vertex) AS centre,
    enclosing.radius
FROM candidates
INNER JOIN enclosing
    ON candidates.group_number = enclosing.group_number AND candidates.radius = enclosing.radius
GROUP BY enclosing.group_number, enclosing.radius
