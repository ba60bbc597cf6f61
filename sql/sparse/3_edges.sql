-- The sparse edges of one scale: those whose lesser radius is above `low` and at most `high`.
--
-- A point's ball grows with half the filtration until it reaches radius / sparse, and the point
-- takes no new simplex after `lifetime` times its radius. An edge enters when two balls meet.
-- Reads: pairs (v0 < v1, filtration: their distance), net (vertex, radius), which is above `low`
-- Produces: v0 < v1, filtration
-- Joins: as written
-- Version: 1
WITH measured AS (
    SELECT
        pairs.v0,
        pairs.v1,
        pairs.filtration AS distance,
        least(a.radius, b.radius) AS lesser,
        a.radius + b.radius AS radii
    FROM {{ pairs }} AS pairs
    INNER JOIN {{ net }} AS a ON pairs.v0 = a.vertex
    INNER JOIN {{ net }} AS b ON pairs.v1 = b.vertex
),

delayed AS (
    SELECT
        v0,
        v1,
        lesser,
        greatest(distance, 2 * (distance - lesser / {{ sparse }})) AS filtration
    FROM measured
    WHERE lesser <= {{ high }} AND distance * {{ sparse }} <= radii
)

SELECT
    v0,
    v1,
    filtration
FROM delayed
WHERE filtration <= least({{ eps }}, lesser * {{ lifetime }})
