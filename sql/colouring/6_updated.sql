-- A large group's colours, with those of one part added or replaced.
-- Reads: colours, part (both vertex, colour, bound; by place)
-- Produces: the same columns
-- Version: 1
SELECT vertex, colour, bound
FROM {{ colours }} AS colours
WHERE vertex NOT BETWEEN {{ first }} AND {{ last }}
UNION ALL
SELECT vertex, colour, bound
FROM {{ part }} AS part
