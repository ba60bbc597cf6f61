-- Turns a colouring into a schedule. Each colour is a round, and the items of a round go to the
-- workers 0, 1, ... in the order of their ids.
-- Reads: colours (vertex, colour), vertices
-- Produces: vertex, round, worker
-- Version: 1
SELECT
    colours.vertex,
    colours.colour AS round,
    CAST(row_number() OVER (
        PARTITION BY {{ group_number_of(vertices) }}, colours.colour ORDER BY colours.vertex
    ) - 1 AS INT) AS worker
FROM {{ colours }} AS colours
{{ group_join(vertices, "colours.vertex") }}
