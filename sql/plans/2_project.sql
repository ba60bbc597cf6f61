-- Each point's coordinates along some principal axes.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: vertex, group_number if grouped, x1, ... (one for each axis)
-- Version: 1
WITH listed AS (
    SELECT
        {{ keys | join(", ") }},
        {{ "xs" if metric.listed else list_function() ~ "(" ~ metric.columns | join(", ") ~ ")" }} AS xs
    FROM {{ points }} AS points
)

SELECT
    {% for weights in axes %}
    {{ inner_product("xs", doubles(weights)) }} AS x{{ loop.index }},
    {% endfor %}
    {{ keys | join(", ") }}
FROM listed
