-- How badly each coordinate spreads the points at the scale eps; the best axis comes first.
-- Produces: name, axis, intervals, non_dispersion
-- Macro: dispersion(source, eps)
-- Version: 1
WITH ductda_read AS MATERIALIZED (
    FROM ductda_points(source, eps)
),

point_coordinates AS (
    SELECT
        generate_subscripts(xs, 1) AS axis,
        unnest(xs) AS value
    FROM ductda_read
),

axis_dispersion AS (
{{ phase("rips/1_dispersion", coordinates="point_coordinates", eps="CAST(eps AS DOUBLE)") }}
)

SELECT
    (SELECT any_value(ductda_read.names) FROM ductda_read)[axis] AS name,
    axis,
    intervals,
    non_dispersion
FROM axis_dispersion
ORDER BY non_dispersion, axis
