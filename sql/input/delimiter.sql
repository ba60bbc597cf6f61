-- The delimiter that DuckDB finds in a sample of lines. DuckDB only.
-- Produces: found
-- Version: 1
SELECT delimiter AS found
FROM sniff_csv(
    {{ literal(file) }},
    header = false,
    quote = '',
    comment = '',
    all_varchar = true,
    ignore_errors = true,
    max_line_size = 16000000
)
