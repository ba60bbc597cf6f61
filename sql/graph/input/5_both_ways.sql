-- Each edge and its reverse.
-- Reads: edges (src, dst, perhaps value)
-- Produces: the same columns
-- Version: 1
SELECT src, dst{{ ", value" if valued }}
FROM {{ edges }} AS edges
UNION ALL
SELECT dst AS src, src AS dst{{ ", value" if valued }}
FROM {{ edges }} AS edges
