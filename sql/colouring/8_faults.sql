-- Checks a finished colouring. Counts the conflicts between vertices of the same colour, and the
-- vertices that have a colour.
-- Reads: links (src, dst), colours (vertex, colour)
-- Produces: clashes, coloured
-- Version: 1
WITH clashes AS (
    SELECT 1 AS clash
    FROM {{ links }} AS links
    INNER JOIN {{ colours }} AS at_src ON links.src = at_src.vertex
    {% if are_holdings %}
    GROUP BY links.dst, at_src.colour
    HAVING count(*) > 1
    {% else %}
    INNER JOIN {{ colours }} AS at_dst ON links.dst = at_dst.vertex
    -- As a difference, so that no planner joins the two ends by their colour first.
    WHERE at_src.colour - at_dst.colour = 0 AND links.src <> links.dst
    {% endif %}
)

SELECT
    (SELECT count(*) FROM clashes) AS clashes,
    count(DISTINCT vertex) AS coloured
FROM {{ colours }} AS colours
WHERE colour >= 0 AND vertex BETWEEN 0 AND {{ vertex_count - 1 }}
