-- The totals of the whole graph. Global clustering weighs each vertex by its number of pairs of
-- neighbours.
-- Reads: rows (degree, triangles, clustering)
-- Produces: triangles, mean_clustering, global_clustering
-- Version: 1
SELECT
    CAST(sum(triangles) / 3 AS BIGINT) AS triangles,
    avg(clustering) AS mean_clustering,
    sum(clustering * degree * (degree - 1))
    / greatest(sum(1e0 * degree * (degree - 1)), 1) AS global_clustering
FROM {{ rows }} AS result
