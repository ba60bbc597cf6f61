-- Bubenik's landscapes: over each bar stands a tent, and layer k is the k-th highest tent at each
-- level. The factor sqrt(2) is GUDHI's.
-- Reads: finite (features/1_finite), grid (place, level)
-- Produces: group_number, dim, place, value
-- Version: 1
WITH ductda_tents AS (
    SELECT
        finite.group_number,
        finite.dim,
        grid.place,
        least(grid.level - finite.low, finite.high - grid.level) AS height
    FROM {{ finite }} AS finite
    INNER JOIN {{ grid }} AS grid ON finite.low < grid.level AND finite.high > grid.level
),

ductda_layers AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY group_number, dim, place ORDER BY height DESC) AS layer
    FROM ductda_tents
)

SELECT
    group_number,
    dim,
    (layer - 1) * {{ resolution }} + place AS place,
    sqrt(2e0) * height AS value
FROM ductda_layers
WHERE layer <= {{ layers }}
