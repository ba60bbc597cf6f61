-- How badly each coordinate, in its own units, spreads the points at the scale eps; the best axis
-- comes first.
-- Produces: the group if any, name, axis, intervals, non_dispersion
-- Macro: dispersion(source, eps, id_column := NULL, coordinates := NULL, metric := NULL, group_column := NULL)
-- Version: 3
-- The linter cannot see into the phases, nor which table the last line reads.
-- noqa: disable=ST03,references.from
WITH ductda_read AS NOT MATERIALIZED (
    FROM ductda_points(source, eps, id_column, coordinates, metric, group_column)
    WHERE if(metric = 'jaccard', error('dispersion needs coordinates, and jaccard reads sets'), TRUE)
),

point_coordinates AS (
    SELECT
        row(grp, generate_subscripts(xs, 1), unnest(names)) AS axis,
        unnest(xs) AS value
    FROM ductda_read
),

ductda_axes AS (
    SELECT
        spread.axis[1] AS grp,
        spread.axis[2] AS axis,
        spread.axis[3] AS name,
        spread.intervals,
        spread.non_dispersion
    FROM (
{{ phase("rips/1_dispersion", coordinates="point_coordinates", eps=eps_argument()) }}
    ) AS spread
    ORDER BY 1, 5, 2
)

{{ with_group_first("ductda_axes", ["name", "axis", "intervals", "non_dispersion"]) }}
