-- A fixed random share of the points. A simplex of k vertices survives with chance share^k.
-- Reads: points (vertex, ...)
-- Produces: the columns of points
-- Version: 1
SELECT *
FROM {{ points }} AS points
WHERE {{ uniform(["vertex"]) }} < {{ share }}
