-- Each coordinate moved to [0, 1]; a constant one to 0. Halving keeps the differences finite.
-- Reads: points (vertex, x1, ...), ranges (low_x1, high_x1, ...); both with group_number if grouped
-- Produces: vertex, group_number if grouped, x1, ...
-- Version: 1
SELECT
    {% for x in coordinates %}
    (points.{{ x }} / 2 - ranges.low_{{ x }} / 2)
    / greatest(ranges.high_{{ x }} / 2 - ranges.low_{{ x }} / 2, 1e-307) AS {{ x }},
    {% endfor %}
    {% for key in keys %}
    points.{{ key }},
    {% endfor %}
    points.vertex
FROM {{ points }} AS points
INNER JOIN {{ ranges }} AS ranges ON {{ "points.group_number = ranges.group_number" if keys else "TRUE" }}
