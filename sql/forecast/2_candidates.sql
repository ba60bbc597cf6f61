-- Counts the pairs of points whose distance the grid join would compute. There are at most that
-- many edges. `same_points` is false if the keys come from one table and the counts from another.
-- Reads: grid_keys (grid_key, step, points), cell_counts (cell, points)
-- Produces: candidates
-- Joins: as written
-- Version: 2
SELECT
    coalesce(sum(
        CASE
            WHEN a.step = 0 AND {{ same_points }} THEN {{ shifted_right("a.points * (a.points - 1)", 1) }}
            ELSE a.points * b.points
        END
    ), 0) AS candidates
FROM {{ grid_keys }} AS a
INNER JOIN {{ cell_counts }} AS b ON a.grid_key = b.cell
