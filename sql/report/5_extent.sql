-- The first birth, the last finite end of any bar, and the last of any hole.
-- Reads: bars (dim, birth, death)
-- Produces: first_birth, last_end, last_hole_end
-- Version: 1
WITH ends AS (
    SELECT
        dim,
        birth,
        CASE WHEN death < {{ infinity }} THEN death ELSE birth END AS ending
    FROM {{ bars }} AS bars
)

SELECT
    min(birth) AS first_birth,
    max(ending) AS last_end,
    max(CASE WHEN dim > 0 THEN ending END) AS last_hole_end
FROM ends
