-- Each vector less its first coordinate, or less its `mean`. Halving keeps the differences finite.
-- Reads: points (the keys, and x1, ... or xs)
-- Produces: the keys, and x1, ... or xs
-- Version: 1
SELECT
    {% for x in metric.columns %}
    {{ each_item("xs", "item / 2 - centre / 2") if metric.listed else x ~ " / 2 - centre / 2" }} AS {{ x }},
    {% endfor %}
    {{ keys | join(", ") }}
FROM (
    SELECT
        *,
        {% if not mean %}
        {{ coordinate(metric, 1) }}
        {% elif metric.listed %}
        {{ sum_in_order("xs") }} / {{ item_count("xs") }}
        {% else %}
        ({{ metric.columns | join(" + ") }}) / {{ metric.dimensions }}
        {% endif %}
        AS centre
    FROM {{ points }} AS points
) AS centred
