-- Each point's cell, packed into one BIGINT with a field of bits for each axis of the grid.
--
-- An axis wraps around when its field is full. Far cells may then share a key, which costs a few
-- more candidates and loses none. The remainder of two DOUBLEs is exact, so the cell is right for
-- coordinates of any size. A group's number sits above the fields, so groups never meet.
-- A periodic axis has a whole number of cells to its period, and wraps around after them.
-- Sorted, so that the join finds neighbouring cells close together in memory.
-- Reads: vertices (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: cell, vertex, and x1, ... or xs
-- Version: 2
SELECT
    {% if grid.group_stride %}
    CAST(group_number AS BIGINT) * {{ grid.group_stride }} +
    {% endif %}
    {% for axis in grid.axes %}
    {% set x = coordinate(form, axis.position) %}
    (
        {% if not axis.ring %}
        CAST(floor(({{ x }} % ({{ width }} * {{ axis.cells }})) / {{ width }}) AS BIGINT)
        & {{ axis.cells - 1 }}
        {% elif axis.wraps %}
        (CAST(floor({{ x }} / {{ form.periods[axis.position - 1] / axis.ring }}) AS BIGINT) + {{ 2 * axis.ring }})
        % {{ axis.ring }}
        {% else %}
        CAST(0 AS BIGINT)
        {% endif %}
    ) * {{ axis.stride }} {{ "AS cell," if loop.last else "+" }}
    {% endfor %}
    vertex,
    {{ form.columns | join(", ") }}
FROM {{ vertices }} AS vertices
ORDER BY cell
