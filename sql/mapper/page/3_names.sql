-- The commonest value of a text colour in each node, and how many rows have it there and in all.
-- Reads: members (node, vertex), colours (vertex, colour)
-- Produces: node, value, here, in_all
-- Version: 1
WITH counted AS (
    SELECT
        members.node,
        colours.colour,
        count(*) AS here,
        row_number() OVER (PARTITION BY members.node ORDER BY count(*) DESC, colours.colour ASC) AS place
    FROM {{ members }} AS members
    INNER JOIN {{ colours }} AS colours ON members.vertex = colours.vertex
    WHERE colours.colour IS NOT NULL
    GROUP BY members.node, colours.colour
),

totals AS (
    SELECT
        colour,
        count(*) AS in_all
    FROM {{ colours }} AS colours
    GROUP BY colour
)

SELECT
    counted.node,
    counted.colour AS value,
    counted.here,
    totals.in_all
FROM counted
INNER JOIN totals ON counted.colour = totals.colour
WHERE counted.place = 1
