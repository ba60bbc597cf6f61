-- The nodes as the user sees them.
-- Reads: nodes (node, cell, size, each lens's low_ and high_ end)
-- Produces: node, size, and for each lens its interval and the range of its values in the node
-- Version: 1
SELECT
    node,
    size,
    {% if cover[1:] %}
    CAST({{ quotient("cell", cover[1].count) }} AS INT) AS interval_1,
    low_lens_1 AS low_1,
    high_lens_1 AS high_1,
    cell % {{ cover[1].count }} AS interval_2,
    low_lens_2 AS low_2,
    high_lens_2 AS high_2
    {% else %}
    cell AS interval_1,
    low_lens_1 AS low_1,
    high_lens_1 AS high_1
    {% endif %}
FROM {{ nodes }} AS nodes
