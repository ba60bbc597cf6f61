-- The connected component of every point, when points at most eps apart are joined.
-- Produces: the group if any, id, component (the least id in it)
-- Macro: point_components(source, eps, id_column := NULL, coordinates := NULL, metric := NULL, group_column := NULL)
-- Version: 1
-- The linter cannot see which tables the macros and the last line read.
-- noqa: disable=ST03
WITH ductda_read AS MATERIALIZED (
    FROM ductda_space(source, eps, id_column, coordinates, metric, group_column)
),

ductda_links AS (
    SELECT
        v0 AS src,
        v1 AS dst
    FROM ductda_pairs(ductda_read, eps, metric, group_column)
),

ductda_joined AS (
    FROM graph_components('ductda_links')
),

ductda_components AS (
    SELECT
        points.grp,
        points.id,
        min(points.id) OVER (PARTITION BY coalesce(joined.component, points.vertex)) AS component
    FROM ductda_read AS points
    LEFT JOIN ductda_joined AS joined ON points.vertex = joined.id
)

{{ with_group_first("ductda_components", ["id", "component"]) }}
