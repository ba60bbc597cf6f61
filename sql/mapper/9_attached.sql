-- Leaves out the tiny nodes that have at most one link: the fringe of the shape, and clumps of strays.
-- Reads: nodes (label, cell, size, ...), links (src, dst)
-- Produces: the columns of nodes
-- Version: 1
WITH degrees AS (
    SELECT
        links.src AS label,
        count(*) AS degree
    FROM {{ links }} AS links
    INNER JOIN {{ nodes }} AS other ON links.dst = other.label
    GROUP BY links.src
),

usual AS (
    SELECT
        sum(size) / count(DISTINCT cell) AS cell_size,
        max(size) AS largest
    FROM {{ nodes }} AS nodes
)

SELECT nodes.*
FROM {{ nodes }} AS nodes
LEFT JOIN degrees ON nodes.label = degrees.label
CROSS JOIN usual
WHERE degrees.degree > 1 OR nodes.size >= least(greatest({{ least }}, {{ share }} * usual.cell_size), usual.largest)
