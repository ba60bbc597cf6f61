-- HyperLogLog registers merge by maximum.
-- Reads: registers (grp, axis, register, rank)
-- Produces: the same columns, each register once
-- Version: 1
SELECT
    grp,
    axis,
    register,
    max(rank) AS rank
FROM {{ registers }} AS registers
GROUP BY grp, axis, register
