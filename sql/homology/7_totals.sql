-- How many bars each dimension has, and how many of them never die.
-- Reads: bars (dim, death)
-- Produces: dim, bars, betti
-- Version: 1
SELECT
    dim,
    count(*) AS bars,
    count(*) FILTER (WHERE death = {{ infinity }}) AS betti
FROM {{ bars }} AS bars
GROUP BY dim
