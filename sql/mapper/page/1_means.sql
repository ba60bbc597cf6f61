-- The mean of each coordinate in each node.
-- Reads: members (node, vertex) of the shown nodes, points (vertex, and x1, ... or xs)
-- Produces: node, place (of the coordinate, from 0), value
-- Version: 1
WITH nodes_rows AS (
    SELECT
        members.node,
        points.{{ columns | join(", points.") }}
    FROM {{ members }} AS members
    INNER JOIN {{ points }} AS points ON members.vertex = points.vertex
)

{% if columns == ["xs"] %}
SELECT
    node,
    place,
    avg(value) AS value
FROM (SELECT node, {{ item_rows("xs") }} FROM nodes_rows) AS cells
GROUP BY node, place
{% else %}
SELECT
    node,
    {{ item_rows("xs") }}
FROM (
    SELECT
        node,
        {{ list_function() }}(avg({{ columns | join("), avg(") }})) AS xs
    FROM nodes_rows
    GROUP BY node
) AS means
{% endif %}
