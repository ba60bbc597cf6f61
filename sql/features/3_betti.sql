-- The Betti curve: how many bars have been born and have not died at each level.
-- Reads: bars (group_number, dim, birth, given_death), grid (place, level)
-- Produces: group_number, dim, place, value
-- Version: 1
SELECT
    bars.group_number,
    bars.dim,
    grid.place,
    CAST(count(*) AS DOUBLE) AS value
FROM {{ bars }} AS bars
INNER JOIN {{ grid }} AS grid
    ON grid.level BETWEEN least(bars.birth, bars.given_death) AND greatest(bars.birth, bars.given_death)
WHERE grid.level <> bars.given_death
GROUP BY bars.group_number, bars.dim, grid.place
