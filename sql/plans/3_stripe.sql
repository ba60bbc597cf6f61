-- The points of one stripe, in blocks of `step` consecutive numbers.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: block, vertex, group_number, and x1, ... or xs
-- Version: 1
SELECT
    CAST(floor(vertex / {{ step }}) AS INT) AS block,
    vertex,
    {{ "group_number" if grouped else "0" }} AS group_number,
    {{ metric.columns | join(", ") }}
FROM {{ points }} AS points
WHERE vertex BETWEEN {{ stripe.first_vertex }} AND {{ stripe.last_vertex }}
