-- The moments of each part: sums of the powers of (value - centre) / unit. In these units no fourth
-- power overflows or vanishes, and s1 keeps the digits of the mean that the centre lacks.
-- Reads: coordinates (grp, part, axis, value), frames (grp, part, axis, n, low, high, unit, centre)
-- Produces: grp, axis, n, low, high, unit, centre, s1, s2, s3, s4; one row for each part
-- Joins: as written
-- Version: 1
WITH gaps AS (
    SELECT
        a.grp,
        a.part,
        a.axis,
        a.value / b.unit - b.centre / b.unit AS gap
    FROM {{ coordinates }} AS a
    INNER JOIN {{ frames }} AS b ON a.grp = b.grp AND a.part = b.part AND a.axis = b.axis
),

sums AS (
    SELECT
        grp,
        part,
        axis,
        sum(gap) AS s1,
        sum(gap * gap) AS s2,
        sum(gap * gap * gap) AS s3,
        sum(gap * gap * gap * gap) AS s4
    FROM gaps
    GROUP BY grp, part, axis
)

SELECT
    a.grp,
    a.axis,
    b.n,
    b.low,
    b.high,
    b.unit,
    b.centre,
    a.s1,
    a.s2,
    a.s3,
    a.s4
FROM sums AS a
INNER JOIN {{ frames }} AS b ON a.grp = b.grp AND a.part = b.part AND a.axis = b.axis
