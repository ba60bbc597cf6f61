-- The mean and the spread of the ratings. Training standardises the ratings by these, so that it
-- works on any rating scale.
-- Reads: listed (value)
-- Produces: mean, spread
-- Version: 1
SELECT
    avg(value) AS mean,
    coalesce(nullif(stddev_pop(value), 0), 1e0) AS spread
FROM {{ listed }} AS listed
