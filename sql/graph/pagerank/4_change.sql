-- How far the last round moved the ranks in all, in the group where that is most.
-- Reads: ranks (group_number, change, pagerank)
-- Produces: change, total (of that group's ranks)
-- Version: 1
SELECT
    sum(ranks.change) AS change,
    sum(ranks.pagerank) AS total
FROM {{ ranks }} AS ranks
GROUP BY ranks.group_number
ORDER BY sum(ranks.change) DESC
LIMIT 1
