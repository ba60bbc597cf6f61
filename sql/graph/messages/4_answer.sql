-- The last messages or states, as plain numbers where an engine made decimals of them.
-- Reads: rows (vertex, the column)
-- Produces: vertex, the column
-- Version: 1
SELECT
    vertex,
    {{ "CAST(" ~ answer ~ " AS " ~ sql_type ~ ")" if sql_type else answer }} AS {{ answer }}
FROM {{ rows }} AS answered
