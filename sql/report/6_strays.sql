-- The rows that a page marks as strays: those that were set aside, and those in no cluster.
-- Reads: set_aside (vertex), clusters (vertex, cluster)
-- Produces: vertex, cluster (the number that stands for the strays)
-- Version: 1
SELECT vertex, {{ stray }} AS cluster FROM {{ set_aside }} AS set_aside
UNION
SELECT vertex, {{ stray }} AS cluster FROM {{ clusters }} AS clusters
WHERE clusters.cluster IS NULL
