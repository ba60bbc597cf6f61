-- The summary of a colouring. With several groups, each figure is the greatest or least of any
-- group.
-- Reads: colours (vertex, colour, bound), vertices
-- Produces: colours, lower_bound, unproved (groups), largest, smallest (classes)
-- Version: 1
WITH classes AS (
    SELECT
        {{ group_number_of(vertices) }} AS group_number,
        colours.colour,
        count(*) AS size,
        max(colours.bound) AS bound
    FROM {{ colours }} AS colours
    {{ group_join(vertices, "colours.vertex") }}
    GROUP BY 1, 2
),

totals AS (
    SELECT
        max(colour) + 1 AS colours,
        max(bound) AS bound,
        max(size) AS largest,
        min(size) AS smallest
    FROM classes
    GROUP BY group_number  -- noqa: AM06
)

SELECT
    max(colours) AS colours,
    max(bound) AS lower_bound,
    count(CASE WHEN colours <> bound THEN 1 END) AS unproved,
    max(largest) AS largest,
    min(smallest) AS smallest
FROM totals
