-- The first few points of each cluster, starting with its centre.
-- Reads: assigned (vertex, centre), rooms (centre, room)
-- Produces: vertex, centre
-- Version: 1
WITH queued AS (
    SELECT
        vertex,
        centre,
        row_number() OVER (PARTITION BY centre ORDER BY vertex <> centre, vertex) AS place
    FROM {{ assigned }} AS assigned
)

SELECT
    queued.vertex,
    queued.centre
FROM queued
INNER JOIN {{ rooms }} AS rooms ON queued.centre = rooms.centre
WHERE queued.place <= rooms.room
