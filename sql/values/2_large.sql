-- The values of vertices that are large enough to lose digits, as `input/first_rounded` reads them.
-- Reads: vertices (vertex, a1, a2, ...)
-- Produces: ductda_row, written, number
-- Version: 1
SELECT
    vertex AS ductda_row,
    CAST({{ attribute }} AS STRING) AS written,
    TRY_CAST({{ attribute }} AS DOUBLE) AS number
FROM {{ vertices }} AS vertices
WHERE abs(TRY_CAST({{ attribute }} AS DOUBLE)) >= {{ least }}
