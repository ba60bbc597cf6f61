-- Records a finished run.
-- Version: 1
INSERT INTO ductda_store.runs BY NAME
SELECT
    uuid() AS run,
    $schema AS schema_name,
    $command AS command,
    make_timestamp(epoch_us(now())) AS finished_at,
    $options AS options,
    $summary AS summary,
    $sql_files AS sql_files,
    $ductda_version AS ductda_version,
    $views AS views,
    $phases AS phases
