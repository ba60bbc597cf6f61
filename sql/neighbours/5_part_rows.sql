-- What the kernel gets in each part: the points of a slab, marked by a reach of -1, and a share of
-- the slab's visitors, each with the distance beyond which it wants no neighbour.
-- Reads: parts (slab, shares, share, part), ranked (position, vertex), visits (slab, vertex, reach),
--   points and queries (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: part, reach, vertex, group_number, and x1, ... or xs
-- Version: 1
SELECT
    parts.part,
    -1e0 AS reach,
    points.vertex,
    ranked.group_number,
    points.{{ space.metric.columns | join(", points.") }}
FROM {{ points }} AS points
INNER JOIN {{ ranked }} AS ranked ON points.vertex = ranked.vertex
INNER JOIN {{ parts }} AS parts ON CAST(floor(ranked.position / {{ size }}) AS INT) = parts.slab
UNION ALL
SELECT
    parts.part,
    visits.reach,
    queries.vertex,
    visits.group_number,
    queries.{{ space.metric.columns | join(", queries.") }}
FROM {{ queries }} AS queries
INNER JOIN {{ visits }} AS visits ON queries.vertex = visits.vertex
INNER JOIN {{ parts }} AS parts
    ON
        visits.slab = parts.slab
        AND floor({{ uniform(["visits.vertex", "1"]) }} * parts.shares) = parts.share
