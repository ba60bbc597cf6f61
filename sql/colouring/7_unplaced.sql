-- A large group's colours, with each place in the colouring order turned back into its vertex.
-- Reads: colours (vertex, colour; by place), places (vertex, place)
-- Produces: vertex, colour, bound
-- Version: 1
SELECT
    places.vertex,
    colours.colour,
    CAST({{ bound }} AS INT) AS bound
FROM {{ colours }} AS colours
INNER JOIN {{ places }} AS places ON colours.vertex = places.place
