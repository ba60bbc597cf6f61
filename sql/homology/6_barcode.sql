-- The bars as the user sees them: by group and dimension, the longest first.
--
-- A finite eps cuts off every bar that is still alive, except that of the component which holds a
-- group's first vertex: the others would merge into that one, and it would never die.
-- Reads: bars (group_number, vertex, dim, birth, death; cycle if asked for), groups
-- Produces: the group if any, dim, birth, death, cut_off, cycle if asked for
-- Version: 1
SELECT
    {% if group_column is not none %}
    clouds.grp AS {{ identifier(group_column) }},
    {% endif %}
    bars.dim,
    bars.birth,
    bars.death,
    (
        {{ eps }} < {{ infinity }}
        AND bars.death = {{ infinity }}
        AND (bars.dim > 0 OR bars.vertex <> clouds.first_vertex)
    ) AS cut_off
    {% if cycles %}
    , bars.cycle
    {% endif %}
FROM {{ bars }} AS bars
INNER JOIN {{ groups }} AS clouds ON bars.group_number = clouds.group_number
ORDER BY bars.group_number, bars.dim, bars.birth - bars.death, bars.birth, bars.vertex
