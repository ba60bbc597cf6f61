-- Adds spare rows to the delegates, so that a set under quotas holds two copies of one point only
-- when it has to.
--
-- A point may appear in several categories. The other k - 1 rows of a set use at most k - 1 points
-- and k - 1 categories. So it is enough to keep k categories of each point, k points of each
-- category, and 2 * k * k such pairs in all.
-- Reads: delegates and assigned (vertex, centre, point), memberships (vertex, category, quota)
-- Produces: vertex, centre
-- Version: 1
WITH pairs AS (
    SELECT
        held.category,
        min(assigned.vertex) AS vertex,
        row_number() OVER (PARTITION BY assigned.point ORDER BY held.category) AS place
    FROM {{ assigned }} AS assigned
    INNER JOIN {{ memberships }} AS held ON assigned.vertex = held.vertex
    WHERE held.quota > 0
    GROUP BY assigned.point, held.category
),

queued AS (
    SELECT
        vertex,
        row_number() OVER (PARTITION BY category ORDER BY vertex) AS place
    FROM pairs
    WHERE pairs.place <= {{ k }}
),

spares AS (
    SELECT vertex
    FROM queued
    WHERE place <= {{ k }}
    ORDER BY vertex
    LIMIT {{ 2 * k * k }}
)

SELECT
    assigned.vertex,
    assigned.centre
FROM {{ assigned }} AS assigned
INNER JOIN spares ON assigned.vertex = spares.vertex
UNION DISTINCT
SELECT
    delegates.vertex,
    delegates.centre
FROM {{ delegates }} AS delegates
