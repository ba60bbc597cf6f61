-- Counts the pairs of points whose distance the grid join would compute. There are at most that
-- many edges.
-- Reads: grid_keys (grid_key, step, points), cell_counts (cell, points)
-- Produces: candidates
-- Joins: as written
-- Version: 1
SELECT
    coalesce(sum(
        CASE
            WHEN a.step = 0 THEN {{ shifted_right("a.points * (a.points - 1)", 1) }}
            ELSE a.points * b.points
        END
    ), 0) AS candidates
FROM {{ grid_keys }} AS a
INNER JOIN {{ cell_counts }} AS b ON a.grid_key = b.cell
