-- The bars as a chart that ends at `top` shows them: one that ends later has no end.
-- Reads: bars (dim, birth, death)
-- Produces: dim, birth, death
-- Version: 1
SELECT
    dim,
    birth,
    CASE WHEN death <= {{ top }} THEN death ELSE {{ infinity }} END AS death
FROM {{ bars }} AS bars
