-- Cuts the points into parts of `span` consecutive vertex numbers. A later round has a longer span,
-- so each of its parts merges several earlier ones. With no span, each group is one part.
-- Reads: points (vertex, and x1, ... or xs)
-- Produces: part, vertex, and x1, ... or xs
-- Version: 1
SELECT
    {% if span %}
    CAST(floor(vertex / {{ span }}) AS INT) AS part,
    {% else %}
    group_number AS part,
    {% endif %}
    vertex,
    {{ metric.columns | join(", ") }}
FROM {{ points }} AS points
