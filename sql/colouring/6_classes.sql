-- How a large group's colouring stands: the number of colours, the size of the largest colour
-- class, and the best lower bound on the colours needed.
-- Reads: colours (colour, bound)
-- Produces: colours, largest, bound
-- Version: 1
SELECT
    count(*) AS colours,
    max(size) AS largest,
    max(bound) AS bound
FROM (
    SELECT count(*) AS size, max(bound) AS bound FROM {{ colours }} AS colours GROUP BY colour
) AS classes
