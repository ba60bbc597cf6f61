-- The rows with the user's id in `via`, which is NULL for a source and where there is no path.
-- Reads: rows (source, vertex, distance, via: negative or NULL for none), vertices
-- Produces: the columns of rows
-- Version: 1
SELECT
    numbered.source,
    numbered.vertex,
    numbered.distance,
    CASE WHEN numbered.via >= 0 THEN {{ id_of(vertices, "via") }} END AS via
FROM {{ rows }} AS numbered
{% if vertices.first_id is none %}
LEFT JOIN {{ vertices.table }} AS at_via ON numbered.via = at_via.vertex
{% endif %}
