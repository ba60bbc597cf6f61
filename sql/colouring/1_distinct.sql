-- The distinct items, or resources, of each group.
-- Reads: listed (id, resource, grp if grouped)
-- Produces: the wanted column, grp if grouped
-- Version: 2
SELECT DISTINCT {{ wanted }}{{ ", grp" if grouped }}
FROM {{ listed }} AS listed
WHERE {{ wanted }} IS NOT NULL
{% if wanted == "resource" %}
-- Empty text is no resource, as in a CSV file.
AND CAST(resource AS STRING) <> ''
{% endif %}
