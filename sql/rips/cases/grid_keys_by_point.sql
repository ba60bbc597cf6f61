-- 4_grid_keys for edges that will be raised: the same rows, but with each point's keys together.
-- The cross join there takes one step for thousands of points before the next step. In this order
-- the edges of a neighbourhood lie together, so raising finds more of them in the processor's cache.
-- Finding the edges takes a little longer, and raising saves several times that. DuckDB only.
-- Reads: cells (cell, ...)
-- Produces: grid_key, step (0 for the point's own cell), and the columns of cells
-- Version: 1
SELECT
    (emitted.cell + emitted.step) & {{ mask }} AS grid_key,
    emitted.*
FROM (
    SELECT
        unnest([{{ steps | join(", ") }}]) AS step,
        *
    FROM {{ cells }} AS cells
) AS emitted
