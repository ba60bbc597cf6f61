-- Removes the record of a run whose results have been replaced.
-- Version: 1
DELETE FROM ductda_store.runs
WHERE run = {{ literal(run) }}
