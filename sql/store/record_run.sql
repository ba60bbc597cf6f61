-- Records a finished run.
-- Version: 1
INSERT INTO ductda_store.runs BY NAME
SELECT
    uuid() AS run,
    {{ literal(schema) }} AS schema_name,
    {{ literal(command) }} AS command,
    make_timestamp(epoch_us(now())) AS finished_at,
    {{ literal(options) }} AS options,
    {{ literal(summary) }} AS summary,
    CAST(CAST({{ literal(sql_files) }} AS JSON) AS STRUCT(path VARCHAR, version INTEGER, sha256 VARCHAR)[]) AS sql_files,
    {{ literal(ductda_version) }} AS ductda_version,
    {{ literal(views) }} AS views,
    CAST(CAST({{ literal(phases) }} AS JSON) AS VARCHAR[]) AS phases
