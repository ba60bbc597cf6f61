-- The k nearest of all the neighbours that a query has found. Only the queries that found more in
-- other slabs are ranked again.
-- Reads: found and more (vertex, neighbour, position, distance)
-- Produces: the same columns
-- Version: 1
WITH contested AS (
    SELECT *
    FROM {{ found }} AS found
    WHERE vertex IN (SELECT more.vertex FROM {{ more }} AS more)
    UNION ALL
    SELECT *
    FROM {{ more }} AS more
),

ranked AS (
    SELECT
        vertex,
        neighbour,
        CAST(row_number() OVER (PARTITION BY vertex ORDER BY distance, neighbour) - 1 AS INT) AS position,
        distance
    FROM contested
)

SELECT *
FROM ranked
WHERE position < {{ k }}
UNION ALL
SELECT *
FROM {{ found }} AS found
WHERE NOT EXISTS (
    SELECT 1 FROM {{ more }} AS more
    WHERE more.vertex = found.vertex
)
