-- The categories that have a quota of their own and a row, and a few others for error messages.
-- Reads: memberships (category, is_named)
-- Produces: category
-- Version: 2
SELECT category
FROM {{ memberships }} AS held
GROUP BY category, is_named
ORDER BY is_named DESC, category ASC
LIMIT {{ named + 10 if named else 0 }}
