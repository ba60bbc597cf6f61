-- Each vertex with its attributes under the user's names, and perhaps a first state made of them.
-- Reads: vertices (vertex, id, the attributes)
-- Produces: vertex, id, the attributes; with `initial`, also state and changed
-- Version: 1
SELECT
    named.*
    {% if initial %}
    , (
        {{ initial }}
    ) AS state,
    TRUE AS changed
    {% endif %}
FROM (
    SELECT
        {% for column, name in attributes.items() %}
        given.{{ column }} AS {{ identifier(name) }},
        {% endfor %}
        given.vertex,
        given.id
    FROM {{ vertices }} AS given
) AS named
