-- The edges in the user's ids.
-- Reads: edges (v0, v1, filtration), vertices
-- Produces: the group if any, src < dst, distance
-- Version: 2
SELECT
    {{ group_of(vertices, "v0") }}
{% if vertices.in_id_order %}
    {{ id_of(vertices, "v0") }} AS src,
    {{ id_of(vertices, "v1") }} AS dst,
{% else %}
    least(at_v0.id, at_v1.id) AS src,
    greatest(at_v0.id, at_v1.id) AS dst,
{% endif %}
    numbered.filtration AS distance
FROM {{ edges }} AS numbered
{{ id_joins(vertices, ["v0", "v1"]) }}
