-- As `4_means`, for points that are lists.
-- Reads: points (the keys, xs)
-- Produces: the keys, xs
-- Version: 1
WITH digits AS (
    SELECT
        {{ (keys + ["place"]) | join(", ") }},
        {{ fixed_point("value", squared) }} AS value
    FROM (SELECT {{ (keys + [item_rows("xs")]) | join(", ") }} FROM {{ points }} AS points) AS items
),

means AS (
    SELECT
        {{ (keys + ["place"]) | join(", ") }},
        {{ fixed_point_mean("value") }} AS mean
    FROM digits
    GROUP BY {{ (keys + ["place"]) | join(", ") }}
)

SELECT
    {{ "group_number," if keys }}
    {{ list_by("mean", "place") }} AS xs
FROM means
{{ "GROUP BY group_number" if keys }}
