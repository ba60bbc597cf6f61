-- Adds a batch's flows to the edges' scores. Each pair of vertices is counted from both of its
-- ends, so each flow counts half.
-- Reads: scores (src < dst, betweenness unless they are the bare edges), each of flows (src, dst, flow)
-- Produces: src < dst, betweenness
-- Version: 2
SELECT
    src,
    dst,
    sum(betweenness) AS betweenness
FROM (
    SELECT src, dst, {{ "0e0" if bare else "betweenness" }} AS betweenness
    FROM {{ scores }} AS scores
    {% for level in flows %}
    UNION ALL
    SELECT least(src, dst) AS src, greatest(src, dst) AS dst, flow / 2 AS betweenness
    FROM {{ level }} AS flows
    {% endfor %}
) AS terms
GROUP BY src, dst
