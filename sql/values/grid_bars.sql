-- The bars of a grid, with their cells as an index from 0 along each axis. A cell is given as its
-- position in the flattened grid with a border of one cell; `axes` has the strides and lengths.
-- Reads: bars (dim, birth, death, birth_cell, death_cell)
-- Produces: group_number, vertex, dim, birth, death, then birth_AXIS and death_AXIS for each axis
-- Version: 1
SELECT
    0 AS group_number,
    birth_cell AS vertex,
    dim,
    birth,
    death
    {% for event in ["birth", "death"] %}
    {% for name, axis in axes.items() %}
    , CASE
        WHEN {{ event }} < {{ infinity }}
            {% if axis %}
            THEN CAST({{ quotient(event ~ "_cell", axis[0]) }} AS INT) % {{ axis[1] }} - 1
            {% else %}
            THEN 0
            {% endif %}
    END AS {{ event }}_{{ name }}
    {% endfor %}
    {% endfor %}
FROM {{ bars }} AS bars
