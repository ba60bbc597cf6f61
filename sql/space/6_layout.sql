-- The coordinates as columns or as one list. The remainder by a period is exact.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: vertex, group_number if grouped, and x1, ... or xs
-- Version: 2
SELECT
    {{ keys | join(", ") }},
{% if coordinates == ["xs"] %}
    {{ each_place(["xs", doubles(form.periods)], "{0} % {1}") if form.periods else "xs" }} AS xs
{% else %}
    {{ list_function() ~ "(" if form.listed }}
    {% for x in coordinates %}
    {{ x }}{% if form.periods %} % {{ form.periods[loop.index0] }}{% endif %}
    {{ "AS " ~ x if not form.listed }}{{ "," if not loop.last }}
    {% endfor %}
    {{ ") AS xs" if form.listed }}
{% endif %}
FROM {{ points }} AS points
