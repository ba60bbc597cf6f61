-- The bars as the user sees them: by group and dimension, the longest first.
--
-- With a finite eps, a bar that is still alive at eps is marked as cut off. The exception is the
-- component of each group's first vertex, which would never die at any eps: the others merge into
-- it. With `bare_groups`, a group that has no bars gets one row of nulls.
-- Reads: bars (group_number, vertex, dim, birth, death, the places; cycle if asked for), groups
-- Produces: the group if any, dim, birth, death, cut_off, the places, cycle if asked for
-- Version: 2
SELECT
    {% if group_column is not none %}
    clouds.grp AS {{ identifier(group_column) }},
    {% endif %}
    bars.dim,
    {% if negated %}
    0e0 - bars.birth AS birth,
    0e0 - bars.death AS death,
    {% else %}
    bars.birth,
    bars.death,
    {% endif %}
    {% if eps < infinity %}
    bars.death = {{ infinity }} AND (bars.dim > 0 OR bars.vertex <> clouds.first_vertex) AS cut_off
    {% else %}
    FALSE AS cut_off
    {% endif %}
    {% for place in places %}
    , bars.{{ place }}
    {% endfor %}
    {% if cycles %}
    , bars.cycle
    {% endif %}
FROM {{ bars }} AS bars
{% if eps < infinity or group_column is not none %}
{{ "RIGHT" if bare_groups else "INNER" }} JOIN {{ groups }} AS clouds ON bars.group_number = clouds.group_number
{% endif %}
ORDER BY
    {{ "clouds.grp" if bare_groups else "bars.group_number" }},
    bars.dim, bars.birth - bars.death, bars.birth, bars.vertex
