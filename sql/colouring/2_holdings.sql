-- Each distinct pair of an item and a resource that it holds, with numbers in place of their ids.
-- Reads: listed (id, resource), vertices (vertex, id), resources (resource_number, resource), all
--     with grp if grouped
-- Produces: src (a vertex), dst (a resource)
-- Version: 1
SELECT DISTINCT
    vertices.vertex AS src,
    resources.resource_number AS dst
FROM {{ listed }} AS listed
INNER JOIN {{ vertices }} AS vertices
    ON listed.id = vertices.id{{ " AND listed.grp = vertices.grp" if grouped }}
INNER JOIN {{ resources }} AS resources
    ON listed.resource = resources.resource{{ " AND listed.grp = resources.grp" if grouped }}
