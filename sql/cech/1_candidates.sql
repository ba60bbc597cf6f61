-- The candidates for Čech simplices: the raised cliques whose facets are all in the complex.
-- Raising has already checked the first facet, the last facet and the closing edge, so this checks
-- the other facets. No simplex enters before its facets do.
--
-- For each pair of vertex positions in `pairs`, the result also has the length of that edge.
-- Reads: raised (v0, ..., filtration), faces (the dimension below), edges (v0, v1, filtration)
-- Produces: the vertex columns of raised, filtration, and length_i_j for each pair
-- Joins: as written
-- Version: 1
{% set inner = range(1, dim) if dim > 2 else [] %}
SELECT
    {% for i in range(dim + 1) %}
    raised.v{{ i }},
    {% endfor %}
    greatest(0e0, raised.filtration{% for gap in inner %}, without_{{ gap }}.filtration{% endfor %}) AS filtration
    {% for i, j in pairs %}
    , edge_{{ i }}_{{ j }}.filtration AS length_{{ i }}_{{ j }}
    {% endfor %}
FROM {{ raised }} AS raised
{% for gap in inner %}
INNER JOIN {{ faces }} AS without_{{ gap }} ON
    {% for i in range(dim) %}
    {{ "AND " if i }}raised.v{{ i if i < gap else i + 1 }} = without_{{ gap }}.v{{ i }}
    {% endfor %}
{% endfor %}
{% for i, j in pairs %}
INNER JOIN {{ edges }} AS edge_{{ i }}_{{ j }}
    ON raised.v{{ i }} = edge_{{ i }}_{{ j }}.v0 AND raised.v{{ j }} = edge_{{ i }}_{{ j }}.v1
{% endfor %}
