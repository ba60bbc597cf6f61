-- The greatest number of items that hold one resource. They all conflict with each other, so at
-- least that many colours are needed.
-- Reads: links (src, dst)
-- Produces: holders
-- Version: 1
SELECT coalesce(max(holders), 1) AS holders
FROM (SELECT count(*) AS holders FROM {{ links }} AS links GROUP BY dst) AS resources
