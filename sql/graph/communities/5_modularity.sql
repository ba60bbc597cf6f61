-- Modularity: the share of the edges that lie within a community, minus the share expected in a
-- random graph with the same degrees.
-- Reads: arcs (src, dst: each edge both ways), labels (vertex, label)
-- Produces: modularity (NULL with no edges), communities
-- Version: 2
WITH volumes AS (
    SELECT
        CAST(count(*) AS DOUBLE) AS ends,
        CAST(count(CASE WHEN one.label = other.label THEN 1 END) AS DOUBLE) AS inner_ends
    FROM {{ arcs }} AS arcs
    INNER JOIN {{ labels }} AS one ON arcs.src = one.vertex
    INNER JOIN {{ labels }} AS other ON arcs.dst = other.vertex
    GROUP BY one.label
)

SELECT
    (sum(inner_ends) * sum(ends) - sum(ends * ends)) / (sum(ends) * sum(ends)) AS modularity,
    (SELECT count(DISTINCT labels.label) FROM {{ labels }} AS labels) AS communities
FROM volumes
