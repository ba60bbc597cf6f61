-- The points of one slice: those in a range of cells. A range that runs off the end of the grid
-- goes on from cell 0.
-- Reads: cells (cell, ...)
-- Produces: the columns of cells
-- Version: 1
SELECT *
FROM {{ cells }}
WHERE
    (cell >= {{ start }} AND cell < {{ stop }})
    {% if wrapped_stop %}
    OR cell < {{ wrapped_stop }}
    {% endif %}
