-- The distinct items of all the lists, each with the lengths of the lists that hold it.
-- Reads: rows (cells)
-- Produces: item, shortest, longest; in the order of item
-- Version: 1
SELECT
    value AS item,
    min(size) AS shortest,
    max(size) AS longest
FROM (
    SELECT
        {{ item_count("cells") }} AS size,
        {{ item_rows("cells") }}
    FROM {{ rows }} AS sets
) AS items
GROUP BY value
ORDER BY value
