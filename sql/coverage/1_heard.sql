-- A list of who hears whom as edges: each pair once. All that is known of a length is its bound.
-- Reads: edges (src, dst)
-- Produces: v0 < v1, filtration
-- Version: 1
SELECT DISTINCT
    least(src, dst) AS v0,
    greatest(src, dst) AS v1,
    {{ broadcast }} AS filtration
FROM {{ edges }} AS given
WHERE src <> dst
