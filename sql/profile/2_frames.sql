-- For each part and axis, a centre near the mean of the values and a unit, a power of two near
-- their size. The moments are summed relative to these.
-- Reads: coordinates (grp, part, axis, value)
-- Produces: grp, part, axis, n, low, high, unit, centre
-- Version: 1
WITH ranges AS (
    SELECT
        grp,
        part,
        axis,
        CAST(count(*) AS DOUBLE) AS n,
        min(value) AS low,
        max(value) AS high,
        avg(value) AS mean,
        avg(value / 65536) * 65536 AS large_mean  -- For values whose sum would overflow.
    FROM {{ coordinates }} AS coordinates
    GROUP BY grp, part, axis
)

SELECT
    grp,
    part,
    axis,
    n,
    low,
    high,
    power(2e0, {{ binary_exponent("greatest(-low, high)") }}) AS unit,
    least(greatest(CASE WHEN abs(mean) < 1e300 THEN mean ELSE large_mean END, low), high) AS centre
FROM ranges
