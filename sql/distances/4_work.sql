-- The pairs of edges that raising to triangles, and its forecast, would try at each vertex.
-- Reads: degrees (degree, higher)
-- Produces: pairs
-- Version: 1
SELECT sum(CAST(degree AS DOUBLE) * higher) AS pairs
FROM {{ degrees }} AS degrees
