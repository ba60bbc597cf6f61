-- Modularity: the share of the edges that lie within a community, minus the share expected in a
-- random graph with the same degrees. If `unit` is set, an edge counts as its value in that unit.
-- Reads: arcs (src, dst, perhaps value: each edge both ways), labels (vertex, label)
-- Produces: modularity (NULL with no edges), communities
-- Version: 3
WITH weighed AS (
    SELECT
        src,
        dst,
        {% if unit %}value / {{ unit }}{% else %}1e0{% endif %} AS weight
    FROM {{ arcs }} AS arcs
),

volumes AS (
    SELECT
        sum(arcs.weight) AS ends,
        sum(CASE WHEN one.label = other.label THEN arcs.weight ELSE 0e0 END) AS inner_ends
    FROM weighed AS arcs
    INNER JOIN {{ labels }} AS one ON arcs.src = one.vertex
    INNER JOIN {{ labels }} AS other ON arcs.dst = other.vertex
    GROUP BY one.label
)

SELECT
    (sum(inner_ends) * sum(ends) - sum(ends * ends)) / nullif(sum(ends) * sum(ends), 0) AS modularity,
    (SELECT count(DISTINCT labels.label) FROM {{ labels }} AS labels) AS communities
FROM volumes
