-- The scores with some more flows. Each pair of vertices is met from both ends, and so counts half.
-- Reads: scores (src < dst, betweenness unless they are the bare edges), flows (src, dst, flow)
-- Produces: src < dst, betweenness
-- Version: 1
SELECT
    src,
    dst,
    sum(betweenness) AS betweenness
FROM (
    SELECT src, dst, {{ "0e0" if bare else "betweenness" }} AS betweenness
    FROM {{ scores }} AS scores
    {% if flows %}
    UNION ALL
    SELECT least(src, dst) AS src, greatest(src, dst) AS dst, flow / 2 AS betweenness
    FROM {{ flows }} AS flows
    {% endif %}
) AS terms
GROUP BY src, dst
