-- Each vector divided by its size.
-- Reads: points (vertex, group_number if grouped, size, and x1, ... or xs)
-- Produces: vertex, group_number if grouped, and x1, ... or xs
-- Version: 1
SELECT
    {% for x in metric.columns %}
    {{ each_item("xs", "item / size") if metric.listed else x ~ " / size" }} AS {{ x }},
    {% endfor %}
    {{ keys | join(", ") }}
FROM {{ points }} AS points
