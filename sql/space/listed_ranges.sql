-- As `2_ranges`, for points that are lists.
-- Reads: points (the keys, xs)
-- Produces: the keys, lows, highs
-- Version: 1
WITH ranges AS (
    SELECT
        {{ (keys + ["place"]) | join(", ") }},
        min(value) AS low,
        max(value) AS high
    FROM (SELECT {{ (keys + [item_rows("xs")]) | join(", ") }} FROM {{ points }} AS points) AS items
    GROUP BY {{ (keys + ["place"]) | join(", ") }}
)

SELECT
    {{ "group_number," if keys }}
    {{ list_by("low", "place") }} AS lows,
    {{ list_by("high", "place") }} AS highs
FROM ranges
{{ "GROUP BY group_number" if keys }}
