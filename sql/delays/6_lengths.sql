-- How many samples each stretch has, in the order of the stretches.
-- Reads: samples (series, stretch)
-- Produces: series, stretch, samples
-- Version: 1
SELECT
    series,
    stretch,
    count(*) AS samples
FROM {{ samples }} AS numbered
GROUP BY series, stretch
ORDER BY series, stretch
