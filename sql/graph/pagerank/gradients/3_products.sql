-- The inner products that set the next step. `change` is how far a plain round would move the ranks
-- of solution + residual, in the group where that is farthest.
-- Reads: states (group_number, outflow, solution, residual, residual_image)
-- Produces: square, energy, change
-- Version: 1
SELECT
    sum(by_group.square) AS square,
    sum(by_group.energy) AS energy,
    max(by_group.moved / nullif(by_group.total, 0)) AS change
FROM (
    SELECT
        sum(residual / outflow * residual) AS square,
        sum(residual / outflow * residual_image) AS energy,
        sum(abs(residual - residual_image)) AS moved,
        sum(solution + residual) AS total
    FROM {{ states }} AS states
    GROUP BY group_number
) AS by_group
