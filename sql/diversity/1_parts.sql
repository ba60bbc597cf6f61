-- Cuts the points into parts of `span` vertex numbers. A later round's parts join earlier ones.
-- With no span, each group is a part.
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
