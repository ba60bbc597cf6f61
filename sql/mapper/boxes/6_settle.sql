-- The sites of those doubtful boxes that do have two rows within eps.
-- Reads: doubtful (v0, v1, src, dst), boxes (leader, x1, x2, ...)
-- Produces: src, dst
-- Joins: as written
-- Version: 1
WITH reached AS (
    SELECT boxes.*
    FROM {{ boxes }} AS boxes
    WHERE boxes.leader IN (SELECT doubtful.v1 FROM {{ doubtful }} AS doubtful)
),

measured AS (
    SELECT
        doubtful.src,
        doubtful.dst,
        {{ distance(metric) | indent(8) }} AS distance
    FROM {{ boxes }} AS a
    INNER JOIN {{ doubtful }} AS doubtful ON a.leader = doubtful.v0
    INNER JOIN reached AS b ON doubtful.v1 = b.leader
)

SELECT DISTINCT
    src,
    dst
FROM measured
WHERE distance <= {{ eps }}
