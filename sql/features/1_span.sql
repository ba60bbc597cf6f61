-- The ends of the grid: as given, or else the least and the greatest finite end of any bar.
-- Reads: bars (birth, death)
-- Produces: grid_start, grid_stop
-- Version: 1
WITH ductda_ends AS (
    SELECT
        CASE WHEN abs(birth) < CAST('inf' AS DOUBLE) THEN birth END AS born,
        CASE WHEN abs(death) < CAST('inf' AS DOUBLE) THEN death END AS died
    FROM {{ bars }} AS bars
),

ductda_extent AS (
    SELECT
        CAST({{ start }} AS DOUBLE) AS given_start,
        CAST({{ stop }} AS DOUBLE) AS given_stop,
        min(least(born, died)) AS lowest,
        max(greatest(born, died)) AS highest
    FROM ductda_ends
)

SELECT
    coalesce(given_start, least(lowest, given_stop), 0e0) AS grid_start,
    coalesce(given_stop, greatest(highest, given_start), 0e0) AS grid_stop
FROM ductda_extent
