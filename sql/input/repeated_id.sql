-- An id that a group has more than once, if there is any.
-- Reads: rows
-- Produces: id
-- Version: 1
SELECT id
FROM {{ rows }} AS keyed
GROUP BY {{ keys | join(", ") }}
HAVING count(*) > 1
LIMIT 1
