-- The value of the chosen set: the sum of the distances that its measure counts.
-- Reads: pairs (v0 < v1), and points (vertex, and x1, ...) or distances (v0 < v1, filtration);
--     of points that are lists, only pairs (apart, together)
-- Produces: value
-- Version: 2
{% if metric and metric.listed %}
SELECT sum({{ distance_from_sums(metric) }}) AS value
FROM {{ pairs }} AS pairs
{% else %}
SELECT sum({{ distance(metric) if metric else "given.filtration" }}) AS value
FROM {{ pairs }} AS pairs
{% if metric %}
INNER JOIN {{ points }} AS a ON pairs.v0 = a.vertex
INNER JOIN {{ points }} AS b ON pairs.v1 = b.vertex
{% else %}
INNER JOIN {{ distances }} AS given ON pairs.v0 = given.v0 AND pairs.v1 = given.v1
{% endif %}
{% endif %}
