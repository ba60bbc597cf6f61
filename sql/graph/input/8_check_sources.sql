-- An id that was not found, and the number of groups that have a source.
-- Reads: sources (written, vertex, group_number)
-- Produces: unknown_id, group_count
-- Version: 1
SELECT
    min(CASE WHEN vertex IS NULL THEN written END) AS unknown_id,
    count(DISTINCT group_number) AS group_count
FROM {{ sources }} AS sources
