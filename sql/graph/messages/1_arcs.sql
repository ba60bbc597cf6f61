-- The arcs with their properties under the user's names, which may include src and dst.
-- Reads: arcs (src, dst, perhaps value, the properties)
-- Produces: ductda_src, ductda_dst, value if there is one, the properties
-- Version: 1
SELECT
    {% for column, name in names.items() %}
    arcs.{{ column }} AS {{ identifier(name) }},
    {% endfor %}
    arcs.src AS ductda_src,
    arcs.dst AS ductda_dst
FROM {{ arcs }} AS arcs
