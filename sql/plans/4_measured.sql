-- As 4_measure, for long vectors. A kernel has already summed over the coordinates of each pair.
-- Reads: pairs (v0 < v1, apart, together)
-- Produces: v0 < v1, filtration (their distance)
-- Version: 1
SELECT
    v0,
    v1,
    {{ distance_from_sums(metric) }} AS filtration
FROM {{ pairs }} AS pairs
WHERE {{ distance_from_sums(metric) }} <= {{ eps }}
