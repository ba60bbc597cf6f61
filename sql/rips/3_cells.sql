-- Each point's cell, packed into one BIGINT with a field of bits for each axis of the grid.
--
-- An axis wraps around when its field is full. Far cells may then share a key, which costs a few
-- more candidates and loses none. The remainder of two DOUBLEs is exact, so the cell is right for
-- coordinates of any size. A group's number sits above the fields, so groups never meet.
-- Sorted, so that the join finds neighbouring cells close together in memory.
-- Reads: vertices (vertex, group_number if grouped, x1, ...)
-- Produces: cell, vertex, x1, ...
-- Version: 1
SELECT
    {% if grid.group_stride %}
    CAST(group_number AS BIGINT) * {{ grid.group_stride }} +
    {% endif %}
    {% for axis in grid.axes %}
    (
        CAST(floor(({{ axis.column }} % ({{ width }} * {{ axis.cells }})) / {{ width }}) AS BIGINT)
        & {{ axis.cells - 1 }}
    ) * {{ axis.stride }} {{ "AS cell," if loop.last else "+" }}
    {% endfor %}
    vertex,
    {{ coordinates | join(", ") }}
FROM {{ vertices }} AS vertices
ORDER BY cell
