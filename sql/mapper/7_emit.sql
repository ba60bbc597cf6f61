-- Emits each piece under every cell that holds it. A cell is one interval of each lens.
-- Reads: pieces (stratum, ...)
-- Produces: cell, and the columns of pieces
-- Version: 1
WITH bounded AS (
    SELECT
        {% for one in cover %}
        {{ shifted_right("stratum", 28 * loop.index0) }} & 16383 AS first_{{ loop.index }},
        {{ shifted_right("stratum", 28 * loop.index0 + 14) }} & 16383 AS last_{{ loop.index }},
        {% endfor %}
        pieces.*
    FROM {{ pieces }} AS pieces
)

SELECT
    CAST(
        {% if cover[1:] %}
        (first_1 + step_1) * {{ cover[1].count }} + first_2 + step_2
        {% else %}
        first_1 + step_1
        {% endif %}
        AS INT
    ) AS cell,
    bounded.*
FROM bounded
{% for one in cover %}
INNER JOIN (VALUES ({{ range(one.most_shared) | join("), (") }})) AS steps_{{ loop.index }} (step_{{ loop.index }})
    ON step_{{ loop.index }} <= last_{{ loop.index }} - first_{{ loop.index }}
{% endfor %}
