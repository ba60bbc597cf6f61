-- The last messages or states. A column that the engine made a DECIMAL is cast to a plain number.
-- Reads: rows (vertex, the column)
-- Produces: vertex, the column
-- Version: 1
SELECT
    vertex,
    {{ "CAST(" ~ answer ~ " AS " ~ sql_type ~ ")" if sql_type else answer }} AS {{ answer }}
FROM {{ rows }} AS answered
