-- The first few points of each cluster, starting with its centre. Copies come last.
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
