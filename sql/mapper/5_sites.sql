-- Each row with its site, which in a box is that of the box's first row.
-- Reads: strata (vertex, stratum, the lenses), labels (vertex, label), perhaps boxes (vertex, leader)
-- Produces: the columns of strata, and site
-- Version: 1
SELECT
    strata.*,
    labels.label AS site
FROM {{ strata }} AS strata
{% if boxes %}
INNER JOIN {{ boxes }} AS boxes ON strata.vertex = boxes.vertex
INNER JOIN {{ labels }} AS labels ON boxes.leader = labels.vertex
{% else %}
INNER JOIN {{ labels }} AS labels ON strata.vertex = labels.vertex
{% endif %}
