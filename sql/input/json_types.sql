-- The type of each key of JSON files, judged on all their rows. DuckDB only.
-- Produces: name, type
-- Version: 2
SELECT
    column_name AS name,
    column_type AS type
FROM (  -- noqa: PRS
    DESCRIBE SELECT *
    FROM read_json(
        [{% for file in files %}{{ literal(file) }}, {% endfor %}],
        sample_size = -1,
        union_by_name = true,
        records = true,
        map_inference_threshold = -1,
        field_appearance_threshold = 0,
        hive_partitioning = false
    )
)
