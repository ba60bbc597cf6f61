-- The bars to draw. Bars too close to tell apart in the plot become one row, whose weight is their
-- number.
-- Reads: bars (dim, birth, death)
-- Produces: dim, birth, death, weight
-- Version: 2
WITH extent AS (
    SELECT
        max(CASE WHEN death < {{ infinity }} THEN death ELSE birth END)
        - coalesce(min(CASE WHEN birth > -{{ infinity }} THEN birth END), 0e0) AS width
    FROM {{ bars }} AS bars
)

SELECT
    bars.dim,
    min(bars.birth) AS birth,
    max(bars.death) AS death,
    count(*) AS weight
FROM {{ bars }} AS bars
CROSS JOIN extent
GROUP BY
    bars.dim,
    {{ interval_of("bars.birth", "(extent.width / " ~ steps ~ ")") }},
    {{ interval_of("bars.death", "(extent.width / " ~ steps ~ ")") }}
