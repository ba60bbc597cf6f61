-- Each query's first visit: to the first slab of its group that reaches up to it, or else the last.
-- Nothing limits yet how far away its neighbours may be.
-- Reads: queries (vertex, group_number, place), slabs (slab, group_number, high)
-- Produces: vertex, group_number, place, slab, reach
-- Version: 1
SELECT
    queries.vertex,
    queries.group_number,
    queries.place,
    coalesce(min(CASE WHEN slabs.high >= queries.place THEN slabs.slab END), max(slabs.slab)) AS slab,
    CAST('inf' AS DOUBLE) AS reach
FROM {{ queries }} AS queries
INNER JOIN {{ slabs }} AS slabs ON queries.group_number = slabs.group_number
GROUP BY queries.vertex, queries.group_number, queries.place
