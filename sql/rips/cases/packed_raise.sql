-- 6_raise for high dimensions, where a join on many columns is slow. Several vertex columns become
-- one BIGINT: the digits of a number in base `vertex_count`, of which `per_key` fit.
-- Reads: fronts, backs and edges, as 6_raise does
-- Produces: the vertex columns of the faces and one more, filtration
-- Joins: as written
-- Version: 1
{% macro packed(face, positions) %}
{% for _ in positions %}({% endfor %}CAST(0 AS BIGINT)
{%- for i in positions %} * {{ vertex_count }} + {{ face }}.v{{ i }}){% endfor %}
{% endmacro %}
SELECT
    {% for i in range(dim) %}
    front.v{{ i }},
    {% endfor %}
    back.v{{ dim - 1 }} AS v{{ dim }},
    greatest(front.filtration, back.filtration, closing.filtration) AS filtration
FROM {{ fronts }} AS front
INNER JOIN {{ backs }} AS back
    {% for start in range(0, dim - 1, per_key) %}
    {% set stop = [start + per_key, dim - 1] | min %}
    {{ "ON" if loop.first else "AND" }} {{ packed("front", range(start + 1, stop + 1)) }}
    = {{ packed("back", range(start, stop)) }}
    {% endfor %}
INNER JOIN {{ edges }} AS closing
    ON CAST(front.v0 AS BIGINT) * {{ vertex_count }} + back.v{{ dim - 1 }}
    = CAST(closing.v0 AS BIGINT) * {{ vertex_count }} + closing.v1
