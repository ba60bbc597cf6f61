-- One step of conjugate gradients, in the order of Chronopoulos and Gear: it ends with the one pass
-- over the arcs, so that one query then gives all that the next step needs. The new direction is
-- the residual plus `turn` times the old one, and the solution moves `stride` times along it.
-- Reads: states (as 1_start makes them), arcs (src, dst, perhaps value)
-- Produces: the columns of states, share
-- Joins: as written
-- Version: 1
{% set send = "src.share * edge.value" if weighted else "src.share" %}
WITH moved AS (
    SELECT
        vertex,
        group_number,
        outflow,
        solution + {{ stride }} * (residual + {{ turn }} * direction) AS solution,
        residual - {{ stride }} * (residual_image + {{ turn }} * direction_image) AS residual,
        -- Here, or DuckDB would divide once for each arc.
        (residual - {{ stride }} * (residual_image + {{ turn }} * direction_image))
        / outflow AS share,
        residual + {{ turn }} * direction AS direction,
        residual_image + {{ turn }} * direction_image AS direction_image
    FROM {{ states }} AS states
)

SELECT
    moved.*,
    moved.residual - {{ damping }} * coalesce(inbox.message, 0e0) AS residual_image
FROM moved
LEFT JOIN {{ messages(arcs, "moved", send, "sum(message)") }} AS inbox
    ON moved.vertex = inbox.vertex
