-- Clustering is the share of the possible arcs between a vertex's neighbours that exist.
-- Reads: places (place, vertex, degree), counts (place, triangles, arcs)
-- Produces: vertex, degree, triangles, clustering
-- Version: 1
SELECT
    places.vertex,
    places.degree,
    CAST(coalesce(sum(counts.triangles), 0) AS BIGINT) AS triangles,
    CAST(coalesce(sum(counts.arcs), 0) AS DOUBLE)
    / greatest(places.degree * (places.degree - 1), 1) AS clustering
FROM {{ places }} AS places
LEFT JOIN {{ counts }} AS counts ON places.place = counts.place
GROUP BY places.vertex, places.degree
