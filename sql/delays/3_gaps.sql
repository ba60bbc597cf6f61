-- Marks the samples that follow a gap: the time since the one before is not within half a usual
-- step of that step, which is the series' median. `unit` gives the step if it is known.
-- Reads: samples (series, elapsed, ...)
-- Produces: the columns of samples, usual, follows_gap
-- Version: 1
WITH steps AS (
    SELECT
        series,
        {{ unit or "percentile_disc(0.5) WITHIN GROUP (ORDER BY elapsed)" }} AS usual
    FROM {{ samples }} AS samples
    GROUP BY series
)

SELECT
    samples.*,
    steps.usual,
    coalesce(abs(samples.elapsed - steps.usual) > steps.usual / 2, FALSE) AS follows_gap
FROM {{ samples }} AS samples
INNER JOIN steps ON samples.series = steps.series
