-- One row for each point and coordinate. A part is a run of 65,536 points.
-- Reads: vertices (vertex, grp if grouped, and x1, ... or xs)
-- Produces: grp (0 without groups), part, axis (from 1), value
-- Version: 2
SELECT
    grp,
    part,
    CAST(place + 1 AS INT) AS axis,
    value
FROM (
    SELECT
        grp,
        part,
        {{ item_rows("xs") }}
    FROM (
        SELECT
            {{ "grp" if grouped else "0" }} AS grp,
            {{ shifted_right("vertex", 16) }} AS part,
            {{ "xs" if coordinates == ["xs"] else list_function() ~ "(" ~ coordinates | join(", ") ~ ")" }} AS xs
        FROM {{ vertices }} AS vertices
    ) AS listed
) AS items
