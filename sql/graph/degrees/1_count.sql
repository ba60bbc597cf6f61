-- The edges at each vertex.
-- Reads: edges (src, dst), members (vertex)
-- Produces: vertex, degree, in_degree, out_degree
-- Version: 1
WITH ends AS (
    SELECT src AS vertex, 0 AS arriving, 1 AS leaving FROM {{ edges }} AS edges
    UNION ALL
    SELECT dst AS vertex, 1 AS arriving, 0 AS leaving FROM {{ edges }} AS edges
    UNION ALL
    SELECT vertex, 0 AS arriving, 0 AS leaving FROM {{ members }} AS members
)

SELECT
    vertex,
    CAST(sum(arriving) + sum(leaving) AS BIGINT) AS degree,
    CAST(sum(arriving) AS BIGINT) AS in_degree,
    CAST(sum(leaving) AS BIGINT) AS out_degree
FROM ends
GROUP BY vertex
