-- Each point's cell: the number of its interval on each axis of the grid, as one BIGINT.
--
-- Intervals are `width` long, a little over eps. An axis has a field of bits in the BIGINT, and its
-- numbers start again at 0 when that is full. Far cells may then share a number, which adds a few
-- candidate pairs and loses none. The remainder (%) of two DOUBLEs is exact, so coordinates of any
-- size get the right cell. Sorting puts neighbouring cells close together in memory for the join.
-- Reads: vertices (vertex, x1, x2, ...)
-- Produces: cell, vertex, x1, x2, ...
-- Version: 2
SELECT
    {% for axis in axes %}
    {{ axis.stride }} * (
        CAST(floor((x{{ axis.position }} % ({{ width }} * {{ axis.cells }})) / {{ width }}) AS BIGINT)
        & {{ axis.cells - 1 }}
    ) {{ "AS cell," if loop.last else "+" }}
    {% endfor %}
    vertex,
    {{ columns | join(", ") }}
FROM {{ vertices }} AS vertices
ORDER BY cell
