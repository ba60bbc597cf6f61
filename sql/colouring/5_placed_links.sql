-- A large group's links, with each vertex replaced by its place in the colouring order. They are
-- sorted, so that each part scans only its own links.
-- Reads: links (src, dst), places (vertex, place)
-- Produces: src (a place), dst (a resource, or an earlier place)
-- Version: 1
-- noqa: disable=RF01
SELECT
    {% if are_holdings %}
    at_src.place AS src,
    links.dst
    {% else %}
    greatest(at_src.place, at_dst.place) AS src,
    least(at_src.place, at_dst.place) AS dst
    {% endif %}
FROM {{ links }} AS links
INNER JOIN {{ places }} AS at_src ON links.src = at_src.vertex
{% if not are_holdings %}
INNER JOIN {{ places }} AS at_dst ON links.dst = at_dst.vertex
{% endif %}
ORDER BY 1
