-- Every pair of points at most eps apart.
-- Produces: the group if any, src < dst, distance
-- Macro: rips_edges(source, eps, id_column := NULL, coordinates := NULL, metric := NULL, group_column := NULL)
-- Version: 2
-- The linter cannot see which table the last line reads.
-- noqa: disable=ST03
WITH ductda_read AS MATERIALIZED (
    FROM ductda_space(source, eps, id_column, coordinates, metric, group_column)
),

ductda_edges AS (
    FROM ductda_pairs(ductda_read, eps, metric, group_column)
)

{{ with_group_first("ductda_edges", ["src", "dst", "distance"]) }}
