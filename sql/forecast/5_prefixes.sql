-- Each simplex as its last vertex and its prefix, which is a hash of all its other vertices.
-- Reads: simplices (v0, ...)
-- Produces: prefix, vertex
-- Version: 1
SELECT
    {{ hashed(columns[:-1]) }} AS prefix,
    {{ columns[-1] }} AS vertex
FROM {{ simplices }} AS simplices
