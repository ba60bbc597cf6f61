-- The rows that share the item or the resource of the first row, which may be a header.
-- Reads: listed (id, resource)
-- Produces: total
-- Version: 1
SELECT count(*) AS total
FROM {{ listed }} AS listed
WHERE id = {{ literal(item) }} OR resource = {{ literal(resource) }}
