-- Cuts the edges into slices of about `size` edges, each a range of their higher end v1.
-- Reads: edges (v1)
-- Produces: low, high
-- Version: 1
SELECT
    min(v1) AS low,
    max(v1) AS high
FROM (
    SELECT
        v1,
        sum(count(*)) OVER (ORDER BY v1) AS so_far
    FROM {{ edges }} AS edges
    GROUP BY v1
) AS counted
GROUP BY floor(so_far / {{ size }})
