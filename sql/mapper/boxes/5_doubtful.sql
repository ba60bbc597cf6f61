-- The nearby boxes whose sites share a cell, and are not yet known to be connected in it.
--
-- There are far fewer pairs of sites than of boxes, so only those are looked up in the cells.
-- Reads: near (v0, v1) between leaders, sites (vertex, label: a leader's site),
--     units (vertex, cell, site), labels (vertex, label: a unit's node so far), boxes (leader)
-- Produces: v0, v1, their sites src and dst, and pairs, the number of their pairs of rows
-- Joins: as written
-- Version: 2
WITH homes AS (
    SELECT
        units.site,
        units.cell,
        labels.label
    FROM {{ units }} AS units
    INNER JOIN {{ labels }} AS labels ON units.vertex = labels.vertex
),

touching AS (
    SELECT DISTINCT
        one.label AS src,
        other.label AS dst
    FROM {{ near }} AS near
    INNER JOIN {{ sites }} AS one ON near.v0 = one.vertex
    INNER JOIN {{ sites }} AS other ON near.v1 = other.vertex
),

apart AS (
    SELECT DISTINCT
        touching.src,
        touching.dst
    FROM touching
    INNER JOIN homes AS one ON touching.src = one.site
    INNER JOIN homes AS other ON touching.dst = other.site AND one.cell = other.cell
    WHERE one.label - other.label <> 0
),

sized AS (
    SELECT
        boxes.leader,
        sites.label AS site,
        count(*) AS size
    FROM {{ boxes }} AS boxes
    INNER JOIN {{ sites }} AS sites ON boxes.leader = sites.vertex
    GROUP BY boxes.leader, sites.label
)

SELECT
    near.v0,
    near.v1,
    apart.src,
    apart.dst,
    one.size * other.size AS pairs
FROM {{ near }} AS near
INNER JOIN sized AS one ON near.v0 = one.leader
INNER JOIN sized AS other ON near.v1 = other.leader
INNER JOIN apart ON one.site = apart.src AND other.site = apart.dst
