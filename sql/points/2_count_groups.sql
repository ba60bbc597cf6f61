-- How many groups there are, and the bytes of their longest name as text.
-- Reads: vertices (group_number, grp)
-- Produces: group_count, group_length
-- Version: 2
SELECT
    max(group_number) + 1 AS group_count,
    max(bit_length(CAST(grp AS STRING))) / 8 AS group_length
FROM {{ vertices }}
