-- The edges among a fixed random share of the vertices.
-- Reads: edges (v0, v1, filtration)
-- Produces: v0 < v1, filtration
-- Version: 1
SELECT *
FROM {{ edges }} AS edges
WHERE {{ uniform(["v0"]) }} < {{ share }} AND {{ uniform(["v1"]) }} < {{ share }}
