-- The pairs of rows within eps, and whether both are in one stratum.
-- Reads: edges (v0, v1, filtration), which stop at eps unless that is given; strata (vertex, stratum)
-- Produces: src, dst, is_inside
-- Joins: as written
-- Version: 1
SELECT
    edges.v0 AS src,
    edges.v1 AS dst,
    one.stratum = other.stratum AS is_inside
FROM {{ edges }} AS edges
INNER JOIN {{ strata }} AS one ON edges.v0 = one.vertex
INNER JOIN {{ strata }} AS other ON edges.v1 = other.vertex
{% if eps is not none %}
WHERE edges.filtration <= {{ eps }}
{% endif %}
