-- The longest bars of one dimension, in any group.
-- Reads: bars (dim, birth, death, group_number, vertex, ...)
-- Produces: the columns of bars
-- Version: 1
SELECT *
FROM {{ bars }} AS bars
WHERE dim = {{ dim }}
ORDER BY birth - death, birth, vertex
LIMIT {{ count }}
