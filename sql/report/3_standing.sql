-- The bars that last too long to be noise.
-- Reads: judged (dim, birth, death, stands_out)
-- Produces: dim, birth, death
-- Version: 1
SELECT
    dim,
    birth,
    death
FROM {{ judged }} AS judged
WHERE stands_out
