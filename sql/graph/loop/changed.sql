-- How many states the last round changed.
-- Reads: states (changed)
-- Produces: changed
-- Version: 1
SELECT count(*) AS changed
FROM {{ states }} AS states
WHERE states.changed
