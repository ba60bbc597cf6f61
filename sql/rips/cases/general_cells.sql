-- 3_cells for points that are in groups, have a periodic axis, or are long vectors.
--
-- The group's number sits above the fields of the axes, so points of two groups never meet.
-- A periodic axis is cut into `ring` equal intervals. If fewer than three fit, it is not cut at all.
-- Reads: vertices (vertex, group_number if grouped, and x1, x2, ... or xs)
-- Produces: cell, vertex, and x1, x2, ... or xs
-- Version: 1
SELECT
    {% if grid.group_stride %}
    {{ grid.group_stride }} * CAST(group_number AS BIGINT) +
    {% endif %}
    {% for axis in grid.axes %}
    {% set x = coordinate(metric, axis.position) %}
    {{ axis.stride }} * (
        {% if not axis.ring %}
        CAST(floor(({{ x }} % ({{ width }} * {{ axis.cells }})) / {{ width }}) AS BIGINT)
        & {{ axis.cells - 1 }}
        {% elif axis.wraps %}
        (CAST(floor({{ x }} / {{ metric.periods[axis.position - 1] / axis.ring }}) AS BIGINT) + {{ 2 * axis.ring }})
        % {{ axis.ring }}
        {% else %}
        CAST(0 AS BIGINT)
        {% endif %}
    ) {{ "AS cell," if loop.last else "+" }}
    {% endfor %}
    vertex,
    {{ metric.columns | join(", ") }}
FROM {{ vertices }} AS vertices
ORDER BY cell
