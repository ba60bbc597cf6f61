-- For each vertex, counts its triangles and the arcs on their sides opposite to it. The bits that
-- the masks of an edge's two ends share are the highest corners of the triangles on that edge.
-- Reads: edges (v0 < v1, filtration: the number of arcs), masks (of the neighbours up to `high`)
-- Produces: place, triangles, arcs
-- Joins: as written
-- Version: 2
WITH masks AS (
    SELECT * FROM {{ masks }} AS of_slice
),

found AS (
    SELECT
        edge.v0 AS lowest,
        edge.v1 AS middle,
        edge.filtration,
        of_lowest.block_start,
        of_lowest.mutual AS mutual_with_lowest,
        of_middle.mutual AS mutual_with_middle,
        of_lowest.neighbours & of_middle.neighbours AS highest
    FROM {{ edges }} AS edge
    INNER JOIN masks AS of_lowest ON edge.v0 = of_lowest.place
    INNER JOIN masks AS of_middle
        ON edge.v1 = of_middle.place AND of_lowest.block_start = of_middle.block_start
    WHERE edge.v1 < {{ high }}
),

counted AS (
    SELECT
        coalesce(lowest, middle) AS place,
        block_start,
        highest,
        CAST(sum(bit_count(highest)) AS BIGINT) AS triangles
        {% if directed %}
        , CASE
            WHEN lowest IS NOT NULL THEN sum(bit_count(highest & mutual_with_middle))
            WHEN middle IS NOT NULL THEN sum(bit_count(highest & mutual_with_lowest))
            ELSE sum(filtration - 1)
        END AS mutual
        {% endif %}
    FROM found
    WHERE highest <> 0
    GROUP BY GROUPING SETS ((lowest), (middle), (block_start, highest))
),

bits AS (
    SELECT
        shift,
        CAST(power(2, shift) AS BIGINT) AS flag
    FROM range(32) AS shifts (shift)
),

corners AS (
    SELECT place, triangles, {{ "mutual" if directed else "triangles" }} AS mutual
    FROM counted
    WHERE place IS NOT NULL
    UNION ALL
    SELECT
        counted.block_start + bits.shift AS place,
        {% set each = "CAST(counted.triangles / bit_count(counted.highest) AS BIGINT)" %}
        {{ each }} AS triangles,
        {{ "counted.mutual" if directed else each }} AS mutual
    FROM counted
    CROSS JOIN bits
    WHERE counted.place IS NULL AND (counted.highest & bits.flag) <> 0
)

SELECT
    place,
    CAST(sum(triangles) AS BIGINT) AS triangles,
    CAST(sum(triangles + mutual) AS BIGINT) AS arcs
FROM corners
GROUP BY place
