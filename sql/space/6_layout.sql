-- The coordinates in the form that the search reads: as columns, or as one list. A periodic
-- coordinate is replaced by its remainder, which needs no rounding.
-- Reads: points (vertex, group_number if grouped, and x1, ... or xs)
-- Produces: vertex, group_number if grouped, and x1, ... or xs
-- Version: 2
SELECT
    {{ keys | join(", ") }},
{% if coordinates == ["xs"] %}
    {{ each_place(["xs", doubles(metric.periods)], "{0} % {1}") if metric.periods else "xs" }} AS xs
{% else %}
    {{ list_function() ~ "(" if metric.listed }}
    {% for x in coordinates %}
    {{ x }}{% if metric.periods %} % {{ metric.periods[loop.index0] }}{% endif %}
    {{ "AS " ~ x if not metric.listed }}{{ "," if not loop.last }}
    {% endfor %}
    {{ ") AS xs" if metric.listed }}
{% endif %}
FROM {{ points }} AS points
