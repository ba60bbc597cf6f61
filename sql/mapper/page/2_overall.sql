-- The mean and the standard deviation of each coordinate over all rows.
-- Values are divided by `unit` first, so that no square overflows.
-- Reads: points (x1, ... or xs)
-- Produces: place (of the coordinate, from 0), mean, deviation
-- Version: 1
SELECT
    place,
    avg(value / {{ unit }}) * {{ unit }} AS mean,
    stddev_pop(value / {{ unit }}) * {{ unit }} AS deviation
FROM (
    SELECT {{ item_rows("xs" if columns == ["xs"] else list_function() ~ "(" ~ columns | join(", ") ~ ")") }}
    FROM {{ points }} AS points
) AS cells
GROUP BY place
ORDER BY place
