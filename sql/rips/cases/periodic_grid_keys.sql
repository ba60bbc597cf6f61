-- 4_grid_keys for a grid with a periodic axis. A step past that axis's last interval (`ring` - 1)
-- leads to its first, and a step back from its first leads to its last.
-- Reads: cells (cell, ...)
-- Produces: grid_key, step (0 for the point's own cell), and the columns of cells
-- Version: 1
SELECT
    ((cells.cell + steps.step) & {{ mask }})
    {% for axis in periodic_axes %}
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
CROSS JOIN (VALUES ({{ steps | join("), (") }})) AS steps (step)
