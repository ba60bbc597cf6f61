-- An upper bound on the modularity of any further split of the communities. Modularity is a sum
-- over the pairs of vertices within a community. The bound keeps the positive terms, which only
-- edges have, and the term of each vertex with itself, which no split removes.
-- Reads: arcs (src, dst: each edge both ways), degrees (vertex, degree), labels (vertex, label)
-- Produces: modularity
-- Version: 2
WITH ends AS (
    SELECT
        degrees.vertex,
        CAST(degrees.degree AS DOUBLE) AS degree,
        labels.label
    FROM {{ degrees }} AS degrees
    INNER JOIN {{ labels }} AS labels ON degrees.vertex = labels.vertex
),

pairs AS (
    SELECT
        src,
        dst,
        count(*) AS repeats
    FROM {{ arcs }} AS arcs
    GROUP BY src, dst
)

-- A vertex has as many arcs as its degree, so these take away the square of that.
SELECT
    sum(
        CASE
            WHEN pairs.src = pairs.dst THEN pairs.repeats
            WHEN one.label = other.label
                THEN greatest(0e0, pairs.repeats - one.degree * other.degree / {{ arc_count }})
            ELSE 0e0
        END
        - pairs.repeats * one.degree / {{ arc_count }}
    ) / {{ arc_count }} AS modularity
FROM pairs
INNER JOIN ends AS one ON pairs.src = one.vertex
INNER JOIN ends AS other ON pairs.dst = other.vertex
