-- Each row's box: its stratum, and its interval on every axis.
-- Reads: points (vertex, x1, x2, ...), strata (vertex, stratum)
-- Produces: vertex, stratum, x1, box_x1, x2, box_x2, ...
-- Version: 1
SELECT
    points.vertex,
    {% for x in columns %}
    points.{{ x }},
    CAST(floor(points.{{ x }} / {{ side }}) AS INT) AS box_{{ x }},
    {% endfor %}
    strata.stratum
FROM {{ points }} AS points
INNER JOIN {{ strata }} AS strata ON points.vertex = strata.vertex
