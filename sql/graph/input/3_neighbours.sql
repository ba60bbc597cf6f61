-- The edges of a complex, under the column names that the graph algorithms read.
-- Reads: edges (v0 < v1, filtration)
-- Produces: src, dst, value if lengths are wanted, and the properties, which are lengths too
-- Version: 2
SELECT
    v0 AS src,
    v1 AS dst
    {{ ", filtration AS value" if lengths }}
    {% for column in properties | default([]) %}
    , filtration AS {{ column }}
    {% endfor %}
FROM {{ edges }} AS edges
