-- Tells one table's contents from another's, whatever the order of the rows.
-- Reads: rows
-- Produces: row_count, checksum
-- Version: 1
SELECT
    count(*) AS row_count,
    sum(CAST(xxhash64(*) AS DECIMAL(38, 0))) AS checksum
FROM {{ rows }}
