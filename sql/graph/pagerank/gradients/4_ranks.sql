-- The solution as ranks, none negative and with the sum 1. The residual and its image give two
-- plain rounds without another pass over the arcs.
-- Reads: states (vertex, group_number, solution, residual, residual_image), ranks (vertex,
--     restart, outflow)
-- Produces: vertex, group_number, restart, outflow, pagerank
-- Version: 1
WITH solved AS (
    SELECT
        vertex,
        group_number,
        greatest(solution + 2 * residual - residual_image, 0e0) AS solution
    FROM {{ states }} AS states
),

totals AS (
    SELECT
        group_number,
        sum(solution) AS total
    FROM solved
    GROUP BY group_number
)

SELECT
    solved.vertex,
    solved.group_number,
    ranks.restart,
    ranks.outflow,
    solved.solution / totals.total AS pagerank
FROM solved
INNER JOIN totals ON solved.group_number = totals.group_number
INNER JOIN {{ ranks }} AS ranks ON solved.vertex = ranks.vertex
