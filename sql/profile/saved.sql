-- One monoid's rows from saved profiles. DuckDB only.
-- Produces: grp, axis, and that monoid's columns
-- Version: 1
SELECT
    grp,
    axis,
    {{ columns | join(", ") }}
FROM read_parquet(
    [{% for file in files %}{{ literal(file) }}, {% endfor %}],
    union_by_name = true,  -- One file's groups may be integers and another's text.
    hive_partitioning = false
)
WHERE monoid = {{ literal(monoid) }}
