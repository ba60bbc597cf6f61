-- Where each group's range of vertex numbers ends.
-- Reads: members (vertex, group_number)
-- Produces: after_last
-- Version: 1
SELECT max(vertex) + 1 AS after_last
FROM {{ members }} AS members
GROUP BY group_number
