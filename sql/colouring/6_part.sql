-- The kernel's input for one part of a large group. The vertices outside the part are merged by
-- colour: all those with the colour c appear as one vertex, numbered -1 - c.
-- Reads: places (place), links (src, dst), colours (vertex, colour; by place, and perhaps not all)
-- Produces: part, kind (0 a vertex and its colour, 1 a link, 2 a colour and its size), a, b
-- Version: 1
-- noqa: disable=ST03
{% set inside = "BETWEEN " ~ first ~ " AND " ~ last %}
WITH own AS (
    SELECT src, dst FROM {{ links }} AS links WHERE src {{ inside }}
),

outside AS (
    SELECT vertex, -1 - colour AS stand_in FROM {{ colours }} AS colours
    WHERE vertex NOT {{ inside }}
),

facts AS (
    {% if is_coloured %}
    SELECT 0 AS kind, vertex AS a, colour AS b FROM {{ colours }} AS colours
    WHERE vertex {{ inside }}
    {% else %}
    SELECT 0 AS kind, place AS a, -1 AS b FROM {{ places }} AS places WHERE place {{ inside }}
    {% endif %}
    UNION ALL
    SELECT 2 AS kind, colour AS a, CAST(count(*) AS INT) AS b
    FROM {{ colours }} AS colours
    GROUP BY colour
    UNION ALL
    {% if are_holdings %}
    SELECT 1 AS kind, src AS a, dst AS b FROM own
    UNION ALL
    SELECT 1 AS kind, outside.stand_in AS a, links.dst AS b
    FROM {{ links }} AS links
    INNER JOIN outside ON links.src = outside.vertex
    WHERE links.dst IN (SELECT own.dst FROM own)
    {% else %}
    SELECT 1 AS kind, src AS a, dst AS b FROM own WHERE dst {{ inside }}
    UNION ALL
    SELECT DISTINCT 1 AS kind, crossing.here AS a, outside.stand_in AS b
    FROM (
        SELECT src AS here, dst AS there FROM own
        {% if is_coloured %}
        UNION ALL
        SELECT dst AS here, src AS there FROM {{ links }} AS links
        WHERE src > {{ last }} AND dst {{ inside }}
        {% endif %}
    ) AS crossing
    INNER JOIN outside ON crossing.there = outside.vertex
    {% endif %}
)

SELECT 0 AS part, kind, a, b
FROM facts
