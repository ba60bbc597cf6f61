-- The points under the user's column names.
-- Reads: vertices (id, grp if grouped, x1, ...)
-- Produces: the group, id, the coordinates
-- Version: 1
SELECT
    {% for column, name in names.items() %}
    {{ column }} AS {{ identifier(name) }}{{ "," if not loop.last }}
    {% endfor %}
FROM {{ vertices }} AS vertices
