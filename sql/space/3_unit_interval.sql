-- Each coordinate moved to [0, 1]; a constant one to 0. Halving keeps the differences finite.
-- Reads: points (vertex, and x1, ... or xs), ranges (low_x1, high_x1, ..., or lows and highs);
--     both with group_number if grouped
-- Produces: vertex, group_number if grouped, and x1, ... or xs
-- Version: 2
{% set moved = "({0} / 2 - {1} / 2) / greatest({2} / 2 - {1} / 2, 1e-307)" %}
SELECT
    {% for x in coordinates %}
    {% if x == "xs" %}
    {{ each_place(["points.xs", "ranges.lows", "ranges.highs"], moved) }} AS xs,
    {% else %}
    {{ moved.format("points." ~ x, "ranges.low_" ~ x, "ranges.high_" ~ x) }} AS {{ x }},
    {% endif %}
    {% endfor %}
    {% for key in keys %}
    points.{{ key }},
    {% endfor %}
    points.vertex -- noqa: RF01
FROM {{ points }} AS points
INNER JOIN {{ ranges }} AS ranges ON {{ "points.group_number = ranges.group_number" if keys else "TRUE" }}
