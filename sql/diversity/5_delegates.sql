-- The delegates of each cluster: the few points that represent it in the final choice. The centre
-- is taken first, and copies of a point last.
-- Reads: assigned (vertex, centre, copy_number), counts (centre, wanted)
-- Produces: vertex, centre
-- Version: 2
WITH queued AS (
    SELECT
        vertex,
        centre,
        row_number() OVER (
            PARTITION BY centre ORDER BY copy_number, vertex <> centre, vertex
        ) AS place
    FROM {{ assigned }} AS assigned
)

SELECT
    queued.vertex,
    queued.centre
FROM queued
INNER JOIN {{ counts }} AS counts ON queued.centre = counts.centre
WHERE queued.place <= counts.wanted
