-- Adds a batch's flows to the scores. A vertex gets all that leaves it, unless it is the source.
-- If undirected, each pair of vertices is counted from both of its ends, so each flow counts half.
-- Reads: scores (src and dst, or vertex; betweenness unless `bare`), each of flows (source, src, dst, flow)
-- Produces: src and dst (the greater unless directed), or vertex; betweenness
-- Version: 3
{% set keys = "src, dst" if of_edges else "vertex" %}
{% set ends = "src, dst" if directed else "least(src, dst) AS src, greatest(src, dst) AS dst" %}
SELECT
    {{ keys }},
    sum(betweenness) AS betweenness
FROM (
    SELECT {{ keys }}, {{ "0e0" if bare else "betweenness" }} AS betweenness
    FROM {{ scores }} AS scores
    {% for level in flows %}
    UNION ALL
    SELECT {{ ends if of_edges else "src AS vertex" }}, flow / {{ 1 if directed else 2 }} AS betweenness
    FROM {{ level }} AS flows
    {{ "WHERE src <> source" if not of_edges }}
    {% endfor %}
) AS terms
GROUP BY {{ keys }}
