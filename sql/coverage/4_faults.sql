-- Checks a certificate independently of the code that found it. Each side of its triangles must be
-- an edge, and its boundary must equal the fence modulo the prime.
-- Reads: triangles (v0, v1, v2, coefficient), sides (tail, head), edges (v0, v1)
-- Produces: faults
-- Version: 1
WITH steps AS (
    SELECT tail, head, -1 AS coefficient FROM {{ sides }} AS sides
    {% for tail, head in [("v0", "v1"), ("v1", "v2"), ("v2", "v0")] %}
    UNION ALL
    SELECT {{ tail }} AS tail, {{ head }} AS head, coefficient FROM {{ triangles }} AS triangles
    {% endfor %}
),

totals AS (
    SELECT
        least(tail, head) AS v0,
        greatest(tail, head) AS v1,
        sum(CASE WHEN tail < head THEN coefficient ELSE -coefficient END) AS total
    FROM steps
    GROUP BY least(tail, head), greatest(tail, head)
)

SELECT count(*) AS faults
FROM totals
LEFT JOIN {{ edges }} AS edges ON totals.v0 = edges.v0 AND totals.v1 = edges.v1
WHERE edges.v0 IS NULL OR totals.total % {{ prime }} <> 0
