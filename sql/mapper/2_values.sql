-- Each row's lenses, both the built-in and the given ones. Rows with sites leave out the strays.
-- Reads: placed (vertex, perhaps site, the built-in lenses), lensed.values (vertex, the others)
-- Produces: vertex, perhaps site, lens_1, perhaps lens_2
-- Version: 1
SELECT
    placed.vertex
    {% if has_sites %}
    , placed.site
    {% endif %}
    {% for lens in lensed.names %}
    , {{ lens }}
    {% endfor %}
FROM {{ placed or lensed.values }} AS placed
{% if placed and lensed.names != lensed.built_in and lensed.values %}
INNER JOIN {{ lensed.values }} AS given ON placed.vertex = given.vertex
{% endif %}
