-- For each d, how many vertices have d neighbours with a higher number. Such a vertex is the first
-- vertex of at most C(d, k) simplices of dimension k.
-- Reads: edges (v0)
-- Produces: out_degree, vertices
-- Version: 1
WITH out_degrees AS (
    SELECT count(*) AS out_degree
    FROM {{ edges }} AS edges
    GROUP BY v0
)

SELECT
    out_degree,
    count(*) AS vertices
FROM out_degrees
GROUP BY out_degree
