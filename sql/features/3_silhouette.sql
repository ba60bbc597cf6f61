-- The silhouette: the mean of the tents of features/3_landscape, each weighted by its bar's length.
-- Reads: finite (features/1_finite), grid (place, level)
-- Produces: group_number, dim, place, value
-- Version: 1
WITH ductda_weights AS (
    SELECT
        group_number,
        dim,
        sum(lifetime) AS total
    FROM {{ finite }} AS finite
    GROUP BY group_number, dim
)

SELECT
    finite.group_number,
    finite.dim,
    grid.place,
    sqrt(2e0) * sum(
        finite.lifetime / weights.total * least(grid.level - finite.low, finite.high - grid.level)
    ) AS value
FROM {{ finite }} AS finite
INNER JOIN ductda_weights AS weights
    ON finite.group_number = weights.group_number AND finite.dim = weights.dim
INNER JOIN {{ grid }} AS grid ON finite.low < grid.level AND finite.high > grid.level
GROUP BY finite.group_number, finite.dim, grid.place
