-- The simplices of one dimension in a range of groups, in the order in which they enter. Ties are
-- ordered by vertex, so that every engine and thread count gives the same cycles.
-- Reads: simplices (v0, ..., filtration), vertices
-- Produces: the columns of simplices
-- Version: 1
SELECT simplices.*
FROM {{ simplices }} AS simplices
{{ group_join(vertices, "simplices.v0") }}
WHERE simplices.v0 >= {{ start }} AND simplices.v0 < {{ stop }}
ORDER BY
    {{ group_number_of(vertices) }},
    simplices.filtration
    {% for column in columns %}
    , simplices.{{ column }}
    {% endfor %}
