-- Each point's place on the axis across which the slabs are cut.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: vertex, group_number, place
-- Version: 1
SELECT
    vertex,
    {{ "group_number" if space.grouped else "0" }} AS group_number,
    {{ coordinate(space.metric, axis) }} AS place
FROM {{ points }} AS points
