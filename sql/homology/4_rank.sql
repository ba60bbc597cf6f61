-- The edges of a range of groups, in the order in which they enter. Ties are ordered by vertex, so
-- that every engine and thread count gives the same order, and with it the same cycles.
--
-- Of the edges exactly as long as a group's enclosing radius, only those at its centre are kept.
-- They are enough to end every bar.
-- Reads: edges (v0, v1, filtration), vertices, centres (group_number, centre, radius) if any
-- Produces: v0, v1, filtration
-- Version: 1
SELECT
    edges.v0,
    edges.v1,
    edges.filtration
FROM {{ edges }} AS edges
{{ group_join(vertices, "edges.v0") }}
{% if centres %}
LEFT JOIN {{ centres }} AS centres ON {{ group_number_of(vertices) }} = centres.group_number
{% endif %}
WHERE
    edges.v0 >= {{ start }} AND edges.v0 < {{ stop }}
    {% if centres %}
    AND (
        centres.centre IS NULL
        OR edges.filtration < centres.radius
        OR centres.centre IN (edges.v0, edges.v1)
    )
    {% endif %}
ORDER BY {{ group_number_of(vertices) }}, edges.filtration, edges.v0, edges.v1
