-- The mean and the greatest of a column.
-- Reads: rows
-- Produces: mean, greatest
-- Version: 1
SELECT
    avg({{ measure }}) AS mean,
    max({{ measure }}) AS greatest
FROM {{ rows }} AS result
