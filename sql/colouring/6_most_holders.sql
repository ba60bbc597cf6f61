-- How many hold the most popular resource: they are a clique.
-- Reads: links (src, dst)
-- Produces: holders
-- Version: 1
SELECT coalesce(max(holders), 1) AS holders
FROM (SELECT count(*) AS holders FROM {{ links }} AS links GROUP BY dst) AS resources
