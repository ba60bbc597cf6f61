-- How far the last round moved the ranks in all, in the group where that is most.
-- Reads: ranks (group_number, change)
-- Produces: change
-- Version: 1
SELECT sum(ranks.change) AS change
FROM {{ ranks }} AS ranks
GROUP BY ranks.group_number
ORDER BY 1 DESC
LIMIT 1
