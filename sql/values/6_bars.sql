-- The bars with the levels and the ids of the vertices at which they begin and end.
-- Reads: bars (group_number, vertex, dim; birth and death as places; cycle if asked for),
--     levels (place, id, level)
-- Produces: group_number, vertex, dim, birth, death, birth_id, death_id, cycle if asked for
-- Version: 1
SELECT
    bars.group_number,
    born.vertex,
    bars.dim,
    born.level AS birth,
    coalesce(dead.level, {{ infinity }}) AS death,
    born.id AS birth_id,
    dead.id AS death_id
    {% if cycles %}
    , bars.cycle
    {% endif %}
FROM {{ bars }} AS bars
INNER JOIN {{ levels }} AS born ON bars.birth = born.place
LEFT JOIN {{ levels }} AS dead ON bars.death = dead.place
