-- A fixed random share of the points, in order, from which to forecast the cost of each plan.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: the same columns
-- Version: 1
SELECT {{ (keys + metric.columns) | join(", ") }}
FROM {{ points }} AS points
WHERE {{ uniform(["vertex"]) }} < {{ share }}
ORDER BY vertex
