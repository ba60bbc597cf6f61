-- The greatest length that a sparse Spark ML vector of one column declares. DuckDB only.
-- Reads: rows
-- Produces: size
-- Version: 1
SELECT coalesce(max(given.{{ identifier(vector) }}['size']), 0) AS size
FROM {{ rows }} AS given
