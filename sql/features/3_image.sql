-- The persistence image: a Gaussian at each bar's birth and length, weighted by that length.
-- Births run along the grid, and lengths from 0 in the same steps. With no bandwidth, the
-- Gaussian's standard deviation is one step.
-- Reads: finite (features/1_finite), grid (place, level, spacing)
-- Produces: group_number, dim, place, value
-- Version: 1
WITH ductda_pixels AS (
    SELECT
        upward.place * {{ resolution }} + across.place AS place,
        across.level AS birth,
        upward.place * upward.spacing AS lifetime,
        nullif(coalesce(CAST({{ bandwidth }} AS DOUBLE), across.spacing), 0e0) AS width
    FROM {{ grid }} AS across
    CROSS JOIN {{ grid }} AS upward
),

ductda_offsets AS (
    SELECT
        finite.group_number,
        finite.dim,
        pixels.place,
        finite.lifetime / pixels.width / pixels.width AS weight,
        (finite.birth - pixels.birth) / pixels.width AS dx,
        (finite.lifetime - pixels.lifetime) / pixels.width AS dy
    FROM {{ finite }} AS finite
    CROSS JOIN ductda_pixels AS pixels
)

SELECT
    group_number,
    dim,
    place,
    sum(weight * exp(-(dx * dx + dy * dy) / 2)) / (2 * pi()) AS value
FROM ductda_offsets
GROUP BY group_number, dim, place
