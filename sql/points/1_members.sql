-- The points with the numbers of their groups.
-- Reads: points (grp, ...), groups (group_number, grp)
-- Produces: group_number, and the columns of points
-- Version: 1
SELECT
    numbered.group_number,
    points.*
FROM {{ points }} AS points
INNER JOIN {{ groups }} AS numbered ON points.grp IS NOT DISTINCT FROM numbered.grp
