-- The edges among proposed pairs whose sums a kernel has made.
-- Reads: pairs (v0 < v1, apart, together)
-- Produces: v0 < v1, filtration (their distance)
-- Version: 1
SELECT
    v0,
    v1,
    {{ distance_from_sums(metric) }} AS filtration
FROM {{ pairs }} AS pairs
WHERE {{ distance_from_sums(metric) }} <= {{ eps }}
