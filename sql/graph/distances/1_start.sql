-- Each source at distance 0 from itself; or, `with_via`, with no vertex before it.
-- Reads: sources (vertex)
-- Produces: source, vertex, distance or via, changed
-- Version: 2
SELECT
    vertex AS source,
    vertex,
    {{ "CAST(NULL AS INT) AS via" if with_via else "0e0 AS distance" }},
    TRUE AS changed
FROM {{ sources }} AS sources
