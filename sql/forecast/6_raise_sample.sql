-- Takes a random share of the simplices, and finds every simplex that extends one of them by a
-- higher vertex. If the result holds a simplex, it holds all those with the same prefix, so it can
-- be sampled and raised again.
-- Reads: prefixes (prefix, vertex), edges (v0, v1)
-- Produces: prefix, vertex
-- Joins: as written
-- Version: 1
WITH chosen AS (
    SELECT
        prefix,
        vertex
    FROM {{ prefixes }} AS simplices
    WHERE {{ uniform(["vertex", "prefix"]) }} < {{ share }}
),

candidates AS (
    SELECT
        chosen.prefix,
        chosen.vertex,
        siblings.vertex AS added
    FROM {{ prefixes }} AS siblings
    INNER JOIN chosen ON siblings.prefix = chosen.prefix AND siblings.vertex > chosen.vertex
)

SELECT
    {{ hashed(["candidates.prefix", "candidates.vertex"]) }} AS prefix,
    candidates.added AS vertex
FROM {{ edges }} AS edges
INNER JOIN candidates ON edges.v0 = candidates.vertex AND edges.v1 = candidates.added
