-- Tells one table's contents from another's, whatever the order of the rows.
-- Reads: rows
-- Produces: row_count, checksum
-- Version: 1
SELECT
    count(*) AS row_count,
    -- The outer hash scrambles the inner one, which combines its columns almost linearly.
    sum(hash(hash(*COLUMNS(*)))) AS checksum
FROM {{ rows }}
