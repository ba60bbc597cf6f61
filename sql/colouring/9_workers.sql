-- A colour is a round, whose items go to the workers in the order of their ids.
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
