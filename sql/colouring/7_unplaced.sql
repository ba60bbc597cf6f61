-- A large group's colours by vertex again.
-- Reads: colours (vertex, colour; by place), places (vertex, place)
-- Produces: vertex, colour, bound
-- Version: 1
SELECT
    places.vertex,
    colours.colour,
    CAST({{ bound }} AS INT) AS bound
FROM {{ colours }} AS colours
INNER JOIN {{ places }} AS places ON colours.vertex = places.place
