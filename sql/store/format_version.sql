-- The format in which the database was written.
-- Produces: version
-- Version: 1
SELECT max(version) AS version
FROM ductda_store.format
