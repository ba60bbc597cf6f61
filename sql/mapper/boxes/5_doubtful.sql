-- The nearby boxes whose sites share a cell, and are not yet known to be connected in it.
-- Reads: near (v0, v1) between leaders, sites (vertex, label: a leader's site),
--     units (vertex, cell, site), labels (vertex, label: a unit's node so far), boxes (leader)
-- Produces: v0, v1, their sites src and dst, and pairs, the number of their pairs of rows
-- Version: 1
WITH homes AS (
    SELECT
        sites.vertex AS leader,
        units.site,
        units.cell,
        labels.label
    FROM {{ sites }} AS sites
    INNER JOIN {{ units }} AS units ON sites.label = units.site
    INNER JOIN {{ labels }} AS labels ON units.vertex = labels.vertex
),

sizes AS (
    SELECT
        leader,
        count(*) AS size
    FROM {{ boxes }} AS boxes
    GROUP BY leader
)

SELECT DISTINCT
    near.v0,
    near.v1,
    one.site AS src,
    other.site AS dst,
    first_sizes.size * second_sizes.size AS pairs
FROM {{ near }} AS near
INNER JOIN homes AS one ON near.v0 = one.leader
INNER JOIN homes AS other ON near.v1 = other.leader AND one.cell = other.cell
INNER JOIN sizes AS first_sizes ON near.v0 = first_sizes.leader
INNER JOIN sizes AS second_sizes ON near.v1 = second_sizes.leader
WHERE one.label - other.label <> 0
