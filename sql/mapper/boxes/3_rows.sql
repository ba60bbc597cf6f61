-- Each row with the leader of its box.
-- Reads: keyed (vertex, stratum, x1, box_x1, ...), firsts (vertex, stratum, box_x1, ...)
-- Produces: vertex, x1, x2, ..., leader
-- Joins: as written
-- Version: 1
SELECT
    keyed.vertex,
    keyed.{{ columns | join(", keyed.") }},
    firsts.vertex AS leader
FROM {{ keyed }} AS keyed
INNER JOIN {{ firsts }} AS firsts
    ON
        keyed.stratum = firsts.stratum
        {% for x in columns %}
        AND keyed.box_{{ x }} = firsts.box_{{ x }}
        {% endfor %}
