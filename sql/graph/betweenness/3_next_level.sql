-- One step of a breadth-first search: the vertices one hop farther from each source, with their
-- numbers of shortest paths. `levels` are those that may hold a neighbour; the last is the newest.
-- Reads: arcs (src, dst), levels (source, scale, vertex, paths)
-- Produces: source, scale, vertex, paths
-- Version: 2
SELECT
    inbox.source,
    inbox.scale,
    inbox.vertex,
    inbox.message AS paths
FROM {{ messages(arcs, levels[-1], "src.paths", "sum(message)", carried=["source", "scale"]) }} AS inbox
{% for level in levels %}
{{ "WHERE" if loop.first else "AND" }} NOT EXISTS (
    SELECT 1 FROM {{ level }} AS seen
    WHERE seen.source = inbox.source AND seen.vertex = inbox.vertex
)
{% endfor %}
