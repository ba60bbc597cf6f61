-- An empty table of edges, whose id columns have the same types as those of the listed vertices.
-- Reads: listed (id, perhaps grp), edges (no rows; perhaps value and properties)
-- Produces: src, dst, perhaps grp, value and properties
-- Version: 2
SELECT
    listed.id AS src,
    listed.id AS dst
    {{ ", listed.grp" if grouped }}
    {% for column in carried %}
    , edges.{{ column }}
    {% endfor %}
FROM {{ listed }} AS listed
CROSS JOIN {{ edges }} AS edges
