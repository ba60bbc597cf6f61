-- The mean and the greatest of a column.
-- Reads: rows
-- Produces: mean, greatest
-- Version: 1
SELECT
    avg({{ column }}) AS mean,
    max({{ column }}) AS greatest
FROM {{ rows }} AS result
