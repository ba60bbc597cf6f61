-- The distinct items, or resources, of each group.
-- Reads: listed (id, resource, grp if grouped)
-- Produces: the column, grp if grouped
-- Version: 1
SELECT DISTINCT {{ column }}{{ ", grp" if grouped }}
FROM {{ listed }} AS listed
WHERE {{ column }} IS NOT NULL
