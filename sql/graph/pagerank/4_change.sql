-- The total change of the ranks in the last round, in the group where it is greatest.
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
