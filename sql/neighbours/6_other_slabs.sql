-- The other slabs that each query must visit: those that are no farther along the axis than the
-- k-th neighbour in its own slab. A query that has fewer neighbours visits all slabs of its group.
-- Reads: homes (vertex, group_number, place, slab, reach), found (vertex, position, distance),
--   slabs (slab, group_number, low, high)
-- Produces: vertex, group_number, slab, reach
-- Version: 2
WITH farthest AS (
    SELECT
        vertex,
        distance
    FROM {{ found }} AS found
    WHERE position = {{ k - 1 }}
),

others AS (
    SELECT
        homes.vertex,
        homes.group_number,
        homes.place,
        slabs.slab,
        coalesce(farthest.distance, homes.reach) AS reach,
        greatest(slabs.low - homes.place, homes.place - slabs.high, 0e0) AS near,
        greatest(homes.place - slabs.low, slabs.high - homes.place) AS far
    FROM {{ homes }} AS homes
    LEFT JOIN farthest ON homes.vertex = farthest.vertex
    INNER JOIN {{ slabs }} AS slabs
        ON homes.group_number = slabs.group_number AND homes.slab <> slabs.slab
)

SELECT
    vertex,
    group_number,
    slab,
    reach
FROM others
WHERE
    {% if period < 1e308 %}
    least(near, greatest(near - {{ period }}, {{ period }} - far), 2 * {{ period }} - far)
    {% else %}
    near
    {% endif %}
    {% if space.metric.of_sets %}
    -- The axis is the sets' size, and the larger set has at least `near` items of its own.
    / greatest(place + near, 1e0)
    {% endif %}
    <= {{ "sqrt(2 * reach)" if space.metric.name == "cosine" else "reach" }}
    / {{ space.metric.radius }} * 1.000000001e0 + {{ space.resolution }}
