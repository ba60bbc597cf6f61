-- PageRank is in proportion to the `solution` of: solution - damping * (what it sends along the
-- arcs) = restart. On an undirected graph that system is symmetric once each row is divided by
-- `outflow`, so conjugate gradients solve it. A vertex with no arc is solved from the start.
-- Reads: ranks (vertex, group_number, restart, outflow)
-- Produces: vertex, group_number, outflow, solution, residual, direction, and the last two's images
--     under the system's matrix, which the first step does not use
-- Version: 1
SELECT
    vertex,
    group_number,
    outflow,
    CASE WHEN outflow IS NULL THEN restart ELSE 0e0 END AS solution,
    CASE WHEN outflow IS NULL THEN 0e0 ELSE restart END AS residual,
    0e0 AS direction,
    0e0 AS direction_image,
    0e0 AS residual_image
FROM {{ ranks }} AS ranks
