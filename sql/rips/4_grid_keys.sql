-- Emits each point under its own cell and under half of the neighbouring cells. Of two neighbouring
-- cells exactly one emits to the other, so a pair of points meets once.
--
-- Adding a step to a cell moves it by -1, 0 or 1 on every axis at once. An axis's field that
-- overflows carries into a spare bit above it, which the mask clears.
-- Reads: cells (cell, ...)
-- Produces: grid_key, step (0 for the point's own cell), and the columns of cells
-- Version: 3
SELECT
    (cells.cell + steps.step) & {{ mask }} AS grid_key,
    steps.step,
    cells.*
FROM {{ cells }} AS cells
CROSS JOIN (VALUES ({{ steps | join("), (") }})) AS steps (step)
