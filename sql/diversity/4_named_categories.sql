-- The categories that have a quota of their own, and a point.
-- Reads: memberships (category), quotas (category)
-- Produces: category
-- Version: 1
SELECT named.category
FROM {{ quotas }} AS named
WHERE named.category IN (SELECT held.category FROM {{ memberships }} AS held)
