-- One barcode from two: the voids come from more points, which are followed less far.
-- Reads: loops, voids (group_number, vertex, dim, birth, death; cycle if asked for)
-- Produces: the same columns
-- Version: 1
SELECT * FROM {{ loops }} AS loops
UNION ALL
SELECT * FROM {{ voids }} AS voids
WHERE dim > 1
