-- The categories that have a quota of their own and occur in the data, followed by a few others to
-- suggest in error messages.
-- Reads: memberships (category, is_named)
-- Produces: category
-- Version: 2
SELECT category
FROM {{ memberships }} AS held
GROUP BY category, is_named
ORDER BY is_named DESC, category ASC
LIMIT {{ named + 10 if named else 0 }}
