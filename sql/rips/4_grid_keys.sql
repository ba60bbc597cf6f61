-- Emits each row under its own cell and under half of the neighbouring ones. Of two neighbouring
-- cells exactly one emits to the other, so a pair of points meets once.
--
-- A step adds to all fields of the key at once. A field that wraps around carries into a spare bit
-- above it, which the mask clears. A step off either end of a periodic axis is brought back to the
-- other end.
-- Reads: cells (cell, ...)
-- Produces: grid_key, step (0 for the own cell), and the columns of cells
-- Version: 2
SELECT
    ((cells.cell + steps.step) & {{ grid.mask }})
    {% for axis in grid.axes if axis.wraps %}
    - CASE (cells.cell + steps.step) & {{ (axis.cells - 1) * axis.stride }}
        WHEN {{ axis.ring * axis.stride }} THEN {{ axis.ring * axis.stride }}
        WHEN {{ (axis.cells - 1) * axis.stride }} THEN {{ (axis.cells - axis.ring) * axis.stride }}
        ELSE 0
    END
    {% endfor %}
    AS grid_key,
    steps.step,
    cells.*
FROM {{ cells }} AS cells
CROSS JOIN (VALUES ({{ grid.steps | join("), (") }})) AS steps (step)
