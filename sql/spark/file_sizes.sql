-- How many rows each file has.
-- Reads: files (ductda_file)
-- Produces: file, size
-- Version: 1
SELECT
    ductda_file AS file,
    count(*) AS size
FROM {{ files }} AS files
GROUP BY ductda_file
