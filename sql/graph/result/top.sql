-- The few rows to show.
-- Reads: rows
-- Produces: the columns of rows
-- Version: 1
SELECT *
FROM {{ rows }} AS result
ORDER BY {{ greatest_first ~ " DESC, " if greatest_first }}{{ range(1, keys + 1) | join(", ") }}
LIMIT {{ most }}
