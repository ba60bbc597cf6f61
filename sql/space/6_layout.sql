-- The coordinates as columns or as one list. The remainder by a period is exact.
-- Reads: points (vertex, group_number if grouped, x1, ...)
-- Produces: vertex, group_number if grouped, and x1, ... or xs
-- Version: 1
SELECT
    {{ keys | join(", ") }},
    {{ list_function() ~ "(" if form.listed }}
    {% for x in coordinates %}
    {{ x }}{% if form.periods %} % {{ form.periods[loop.index0] }}{% endif %}
    {{ "AS " ~ x if not form.listed }}{{ "," if not loop.last }}
    {% endfor %}
    {{ ") AS xs" if form.listed }}
FROM {{ points }} AS points
