-- The simplices of one more dimension. With vertices in order, (a, m..., b) is a simplex exactly
-- when the faces (a, m...) and (m..., b) and the edge (a, b) are. It enters with the last of them.
--
-- `keys` lists the shared vertices m..., as columns of the front and of the back face, in batches
-- that fit one BIGINT. A slice takes the simplices whose second vertex has one remainder.
-- Reads: faces (v0 < v1 < ..., filtration), edges (v0 < v1, filtration)
-- Produces: the vertex columns of faces and one more, filtration
-- Joins: as written
-- Version: 1
SELECT
    {% for i in range(dim) %}
    front.v{{ i }},
    {% endfor %}
    back.v{{ dim - 1 }} AS v{{ dim }},
    greatest(front.filtration, back.filtration, closing.filtration) AS filtration
FROM {{ faces }} AS front
INNER JOIN {{ faces }} AS back ON
    {% for in_front, in_back in keys %}
    {{ "AND " if not loop.first }}{{ packed("front", in_front, vertex_count) }} = {{ packed("back", in_back, vertex_count) }}
    {% endfor %}
INNER JOIN {{ edges }} AS closing ON
    CAST(front.v0 AS BIGINT) * {{ vertex_count }} + back.v{{ dim - 1 }}
    = CAST(closing.v0 AS BIGINT) * {{ vertex_count }} + closing.v1
{% if slices > 1 %}
WHERE front.v1 % {{ slices }} = {{ slice }} AND back.v0 % {{ slices }} = {{ slice }}
{% endif %}
