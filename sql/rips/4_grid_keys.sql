-- Emits each row under its own cell and under half of the neighbouring ones. Of two neighbouring
-- cells exactly one emits to the other, so a pair of points meets once.
--
-- A step adds to all fields of the key at once. A field that wraps around carries into a spare bit
-- above it, which the mask clears.
-- Reads: cells (cell, ...)
-- Produces: grid_key, step (0 for the own cell), and the columns of cells
-- Version: 1
SELECT
    (cells.cell + steps.step) & {{ grid.mask }} AS grid_key,
    steps.step,
    cells.*
FROM {{ cells }} AS cells
CROSS JOIN (VALUES ({{ grid.steps | join("), (") }})) AS steps (step)
