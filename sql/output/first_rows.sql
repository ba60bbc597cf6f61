-- The first few rows of a result, in the order of some of its columns.
-- Reads: rows
-- Version: 1
SELECT *
FROM {{ rows }} AS result
ORDER BY {% for column in order %}{{ identifier(column) }}{{ ", " if not loop.last }}{% endfor %}

LIMIT {{ most }}
