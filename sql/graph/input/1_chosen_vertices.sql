-- The vertices that meet the user's condition, which sees their columns under the user's names.
-- Reads: vertices (id, perhaps grp, a1, ...)
-- Produces: the same columns
-- Version: 1
SELECT
    {% for column, name in names.items() %}
    named.{{ identifier(name) }} AS {{ column }}{{ "," if not loop.last }}
    {% endfor %}
FROM (
    SELECT
        {% for column, name in names.items() %}
        {{ column }} AS {{ identifier(name) }}{{ "," if not loop.last }}
        {% endfor %}
    FROM {{ vertices }} AS vertices
) AS named
WHERE (
    {{ where }}
)
