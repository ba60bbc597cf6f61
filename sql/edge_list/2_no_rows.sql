-- An empty table of edges, whose id columns have the same types as those of the listed vertices.
-- Reads: listed (id, perhaps grp)
-- Produces: src, dst, perhaps grp and value
-- Version: 1
SELECT
    id AS src,
    id AS dst
    {{ ", grp" if grouped }}
    {{ ", CAST(0 AS DOUBLE) AS value" if valued }}
FROM {{ listed }} AS listed
WHERE false
