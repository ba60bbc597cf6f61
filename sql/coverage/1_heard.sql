-- Turns a list of which sensors hear each other into edges, each pair once. The true lengths are
-- unknown, so each edge gets the greatest possible one, the broadcast radius.
-- Reads: edges (src, dst)
-- Produces: v0 < v1, filtration
-- Version: 1
SELECT DISTINCT
    least(src, dst) AS v0,
    greatest(src, dst) AS v1,
    {{ broadcast }} AS filtration
FROM {{ edges }} AS given
WHERE src <> dst
