-- The edges: pairs of points that meet in a cell and are at most eps apart.
-- Reads: grid_keys (grid_key, step, vertex, the coordinates), cells (cell, vertex, the coordinates)
-- Produces: v0 < v1, filtration (their distance)
-- Joins: as written
-- Version: 2
WITH candidates AS (
    SELECT
        a.vertex AS one,
        b.vertex AS other,
        a.step,
        {{ distance(metric) | indent(8) }} AS filtration
    FROM {{ grid_keys }} AS a
    INNER JOIN {{ cells }} AS b ON a.grid_key = b.cell
    {% if fenced %}
    OFFSET 0 -- Keeps the filter out of the join, where each distance would be computed twice.
    {% endif %}
)

SELECT
    least(one, other) AS v0,
    greatest(one, other) AS v1,
    filtration
FROM candidates
WHERE filtration <= {{ eps }} AND (step <> 0 OR one < other)
