-- The order in which a large group is coloured: the vertices with the most conflicts come first.
-- The order is cut into parts with about equally many links. Ties are shuffled by multiplying by an
-- odd number, which gives the same order on every engine.
-- Reads: vertices (vertex), links (src, dst)
-- Produces: vertex, place, part
-- Version: 1
-- noqa: disable=ST03
WITH own AS (
    SELECT src, dst
    FROM {{ links }} AS links
    WHERE src BETWEEN {{ first }} AND {{ last }}
),

{% if are_holdings %}
resources AS (
    SELECT dst, count(*) AS holders FROM own GROUP BY dst
),

{% endif %}
mentions AS (
    SELECT vertex, 0 AS rivals
    FROM {{ vertices }} AS vertices
    WHERE vertex BETWEEN {{ first }} AND {{ last }}
    UNION ALL
    {% if are_holdings %}
    SELECT own.src AS vertex, resources.holders - 1 AS rivals
    FROM own
    INNER JOIN resources ON own.dst = resources.dst
    {% else %}
    SELECT src AS vertex, 1 AS rivals FROM own
    UNION ALL
    SELECT dst AS vertex, 1 AS rivals FROM own
    {% endif %}
),

weighed AS (
    SELECT vertex, count(*) AS weight, CAST(sum(rivals) AS BIGINT) AS rivals
    FROM mentions
    GROUP BY vertex
)

SELECT
    vertex,
    CAST((count(*) OVER so_far) - 1 AS INT) AS place,
    CAST(floor(((sum(weight) OVER so_far) - weight) / {{ part_weight }}) AS INT) AS part
FROM weighed
WINDOW so_far AS (
    ORDER BY
        {{ "least(rivals, " ~ many_rivals ~ ")" if are_holdings else "rivals" }} DESC,
        CAST(vertex - {{ first }} AS BIGINT) * 2654435761 % 4294967296 ASC
    ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
)
