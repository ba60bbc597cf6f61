-- The delegates of each cluster under quotas: enough of its points to replace any of its other
-- points in a set of k that meets the quotas. Copies of a point are taken last.
--
-- If each point has one category, keep each category's quota of points, and at most k in all. If
-- points have several, a point may be counted towards any of them, so keep k of each category. Any
-- k * k of those cover at least k categories, which is enough in all.
-- Reads: assigned (vertex, centre, copy_number), memberships (vertex, category, quota)
-- Produces: vertex, centre
-- Version: 2
WITH eligible AS (
    SELECT
        assigned.vertex,
        assigned.centre,
        assigned.copy_number,
        held.quota,
        count(*) OVER (PARTITION BY assigned.vertex) AS categories,
        row_number() OVER (
            PARTITION BY assigned.centre, held.category
            ORDER BY assigned.copy_number, assigned.vertex <> assigned.centre, assigned.vertex
        ) AS place
    FROM {{ assigned }} AS assigned
    INNER JOIN {{ memberships }} AS held ON assigned.vertex = held.vertex
    WHERE held.quota > 0
),

clusters AS (
    SELECT
        centre,
        max(categories) > 1 AS overlapping
    FROM eligible
    GROUP BY centre
),

queued AS (
    SELECT
        eligible.vertex,
        eligible.centre,
        clusters.overlapping,
        row_number() OVER (
            PARTITION BY eligible.centre
            ORDER BY eligible.copy_number, eligible.vertex <> eligible.centre, eligible.vertex
        ) AS place
    FROM eligible
    INNER JOIN clusters ON eligible.centre = clusters.centre
    WHERE eligible.place <= CASE WHEN clusters.overlapping THEN {{ k }} ELSE eligible.quota END
    GROUP BY eligible.vertex, eligible.centre, eligible.copy_number, clusters.overlapping
)

SELECT
    vertex,
    centre
FROM queued
WHERE place <= CASE WHEN overlapping THEN {{ k * k }} ELSE {{ k }} END
