-- The result in the order of its ranks, group by group.
-- Reads: rows (the group if any, rank, ...)
-- Produces: the columns of rows
-- Version: 2
SELECT *
FROM {{ rows }} AS chosen
ORDER BY {{ identifier(group_column) ~ "," if group_column is not none }} rank
