-- Format 1 of the stored database. Each later file in this folder is one migration.
-- Version: 1
CREATE SCHEMA IF NOT EXISTS ductda_store;

CREATE TABLE ductda_store.format AS
SELECT 1 AS version;

-- One row for each run whose results are on show.
CREATE TABLE ductda_store.runs (
    run UUID NOT NULL,
    schema_name VARCHAR NOT NULL,
    command VARCHAR NOT NULL,
    finished_at TIMESTAMP NOT NULL, -- UTC
    options JSON NOT NULL,
    summary JSON NOT NULL,
    sql_files STRUCT(path VARCHAR, version INTEGER, sha256 VARCHAR)[] NOT NULL,
    ductda_version VARCHAR NOT NULL,
    views JSON NOT NULL, -- Each view's name, with a digest of its definition.
    phases VARCHAR[] NOT NULL -- The tables of this schema that the run used.
);
