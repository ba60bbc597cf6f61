-- Vertex numbers 0, 1, ... in the order of the ids, so that ascending vertices are ascending ids.
-- Each group takes one range of numbers.
-- Reads: points (id, grp if grouped, ...)
-- Produces: vertex, group_number if grouped, and the columns of points
-- Version: 1
SELECT
    {% if grouped %}
    CAST(row_number() OVER (ORDER BY grp NULLS LAST, id) - 1 AS INT) AS vertex,
    CAST(dense_rank() OVER (ORDER BY grp NULLS LAST) - 1 AS INT) AS group_number,
    {% else %}
    CAST(row_number() OVER (ORDER BY id) - 1 AS INT) AS vertex,
    {% endif %}
    *
FROM {{ points }}
