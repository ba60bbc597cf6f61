-- The first samples of one stretch, from which a delay and a dimension are suggested.
-- Reads: samples (series, stretch, place, x1, ...)
-- Produces: x1, ...
-- Version: 1
SELECT {{ coordinates | join(", ") }}
FROM {{ samples }} AS samples
WHERE series = {{ series }} AND stretch = {{ stretch }} AND place < {{ most }}
ORDER BY place
