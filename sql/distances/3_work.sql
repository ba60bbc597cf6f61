-- Estimates the work of finding triangles: how many pairs of edges that share a vertex would be
-- tried by raising and by its forecast.
-- Reads: degrees (degree, out_degree: the neighbours with a higher number)
-- Produces: pairs
-- Version: 1
SELECT sum(CAST(degree AS DOUBLE) * out_degree) AS pairs
FROM {{ degrees }} AS degrees
