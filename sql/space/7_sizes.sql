-- Each vector with its size: its largest coordinate or, if `euclidean`, its length.
-- Reads: points (vertex, and x1, ... or xs)
-- Produces: the columns of points, size
-- Version: 1
SELECT
    *,
    {% if not euclidean %}
    {{ largest_size(metric) }}
    {% elif metric.listed %}
    sqrt({{ sum_in_order(each_item("xs", "item * item")) }})
    {% else %}
    sqrt({% for x in metric.columns %}{{ " + " if not loop.first }}{{ x }} * {{ x }}{% endfor %})
    {% endif %}
    AS size
FROM {{ points }} AS points
