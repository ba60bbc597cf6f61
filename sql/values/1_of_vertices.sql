-- The value of each vertex of an edge list, from one of its attributes. NaN if it is no number.
-- Reads: vertices (vertex, id, a1, a2, ...; grp and group_number if grouped)
-- Produces: vertex, id, value, and grp and group_number if grouped
-- Version: 1
SELECT
    vertex,
    id,
    {% if grouped %}
    grp,
    group_number,
    {% endif %}
    coalesce(TRY_CAST({{ attribute }} AS DOUBLE), CAST('NaN' AS DOUBLE)) AS value
FROM {{ vertices }} AS vertices
