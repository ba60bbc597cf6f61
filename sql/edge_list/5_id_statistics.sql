-- The range of the ids, and their length as text.
-- Reads: vertices (id)
-- Produces: least_id, greatest_id, id_length
-- Version: 2
SELECT
    min(id) AS least_id,
    max(id) AS greatest_id,
    avg(bit_length(CAST(id AS STRING))) / 8 AS id_length
FROM {{ vertices }} AS vertices
