-- For each vertex, counts its triangles and the arcs on their sides opposite to it. Only triangles
-- whose highest corner is between `low` and `high` are counted.
-- Reads: triangles (v0 < v2, v1 anywhere), edges (v0 < v1, filtration: the number of arcs)
-- Produces: place (up to three times), triangles, arcs
-- Joins: as written
-- Version: 1
{% set opposite = {"v0": ("v1", "v2"), "v1": ("v0", "v2"), "v2": ("v1", "v0")} %}
SELECT
    coalesce(found.v0, found.v1, found.v2) AS place,  -- noqa: RF01
    count(*) AS triangles,
    {% if directed %}
    count(*) + CASE
        {% for corner in opposite %}
        WHEN found.{{ corner }} IS NOT NULL THEN count(mutual_{{ corner }}.v0)
        {% endfor %}
    END AS arcs
    {% else %}
    2 * count(*) AS arcs
    {% endif %}
FROM {{ triangles }} AS found
{% for corner, (lower, higher) in opposite.items() if directed %}
LEFT JOIN (SELECT * FROM {{ edges }} AS edges WHERE filtration = 2) AS mutual_{{ corner }}
    ON found.{{ lower }} = mutual_{{ corner }}.v0 AND found.{{ higher }} = mutual_{{ corner }}.v1
{% endfor %}
-- Each triangle once, by way of its lowest corner. The rest lets each side of the join skip rows.
WHERE
    found.v1 < found.v0 AND found.v0 < {{ high }}
    AND found.v1 < found.v2 AND found.v2 BETWEEN {{ low }} AND {{ high }}
GROUP BY GROUPING SETS ((found.v0), (found.v1), (found.v2))
