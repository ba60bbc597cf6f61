-- How many groups there are.
-- Reads: vertices (group_number)
-- Produces: group_count
-- Version: 1
SELECT max(group_number) + 1 AS group_count
FROM {{ vertices }}
