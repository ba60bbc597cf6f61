-- The simplices of dimension `dim`, from those of the dimension below. With its vertices in order,
-- (a, m..., b) is a simplex exactly when its front face (a, m...), its back face (m..., b) and the
-- closing edge (a, b) are. It enters the filtration with the last of the three.
-- Reads: fronts and backs (v0 < v1 < ..., filtration), which are both the faces or a slice of them;
--     edges (v0 < v1, filtration)
-- Produces: the vertex columns of the faces and one more, filtration
-- Joins: as written
-- Version: 2
SELECT
    {% for i in range(dim) %}
    front.v{{ i }},
    {% endfor %}
    back.v{{ dim - 1 }} AS v{{ dim }},
    greatest(front.filtration, back.filtration, closing.filtration) AS filtration
FROM {{ fronts }} AS front
INNER JOIN {{ backs }} AS back
    {% for i in range(1, dim) %}
    {{ "ON" if loop.first else "AND" }} front.v{{ i }} = back.v{{ i - 1 }}
    {% endfor %}
INNER JOIN {{ edges }} AS closing
    ON front.v0 = closing.v0 AND back.v{{ dim - 1 }} = closing.v1
