-- Every pair of points at most eps apart. The files of sql/rips find the pairs that are close on
-- three axes, and the full distance then decides. 5_pairs runs without its OFFSET 0 (fenced=false),
-- because a shell warns about any OFFSET.
-- Produces: src < dst, distance
-- Macro: rips_edges(source, eps)
-- Version: 1
{% set on_axes = {"name": "euclidean", "extreme": true, "periods": [], "listed": false, "columns": axes} %}
{% set in_full = dict(on_axes, listed=true) %}
WITH ductda_read AS MATERIALIZED (
    SELECT
        id,
        xs
    FROM ductda_points(source, eps)
),

axis_dispersion AS (
    FROM ductda_spread(ductda_read, eps)
),

best_axes AS (
{{ phase("rips/2_axes", dispersion="axis_dispersion") }}
),

-- Any width from a little over eps is right. At eps = 0, one with many bits spreads the points.
layout AS (
    SELECT
        list(axis ORDER BY non_dispersion, axis) AS axes,
        if(eps > 0, greatest(CAST(eps AS DOUBLE) * {{ widening }}, 1e-300), 1e-30) AS width
    FROM best_axes
),

projected AS (
    SELECT
        ductda_read.id AS vertex,
        layout.width,
        ductda_read.xs[layout.axes[1]] AS x1,
        coalesce(ductda_read.xs[layout.axes[2]], 0) AS x2,
        coalesce(ductda_read.xs[layout.axes[3]], 0) AS x3
    FROM ductda_read
    CROSS JOIN layout
),

point_cells AS MATERIALIZED (
{{ phase("rips/3_cells", vertices="projected", columns=axes, axes=grid.axes, width="width") }}
),

emitted AS (
{{ phase("rips/4_grid_keys", cells="point_cells", steps=grid.steps, mask=grid.mask) }}
),

near_pairs AS (
{{ phase("rips/5_pairs", grid_keys="emitted", cells="point_cells", metric=on_axes, fenced=false, eps="coalesce(CAST(eps AS DOUBLE), 0) * " ~ widening ~ "e0 + 1e-300") }}
),

measured AS (
    SELECT
        near_pairs.v0 AS src,
        near_pairs.v1 AS dst,
        {{ distance(in_full) | indent(8) }} AS distance
    FROM near_pairs
    INNER JOIN ductda_read AS a ON near_pairs.v0 = a.id
    INNER JOIN ductda_read AS b ON near_pairs.v1 = b.id
)

SELECT
    src,
    dst,
    distance
FROM measured
-- Compared with NULL, the whole query would be optimised away, and its checks with it.
WHERE distance <= coalesce(CAST(eps AS DOUBLE), 0)
