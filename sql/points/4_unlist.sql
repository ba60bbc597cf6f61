-- Points that are stored as lists, with some coordinates as columns.
-- Reads: points (xs, and the columns that are keys of `kept`)
-- Produces: the values of `kept`, then those of `names`, whose keys are positions from 1
-- Version: 1
SELECT
    {% for column, name in kept.items() %}
    {{ ", " if not loop.first }}points.{{ column }} AS {{ identifier(name) }}
    {% endfor %}
    {% for position, name in names.items() %}
    , {{ item_of("points.xs", position) }} AS {{ identifier(name) }}
    {% endfor %}
FROM {{ points }} AS points
