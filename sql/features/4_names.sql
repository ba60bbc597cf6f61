-- The name of each feature that a method gives in each dimension.
-- Reads: dims (dim)
-- Produces: dim, place, feature
-- Version: 1
WITH ductda_places AS (
    SELECT
        place,
        CAST(floor(place / {{ resolution }}) AS INT) AS tier,
        place % {{ resolution }} AS step,
        {{ list_function() }}(
            'bars', 'infinite', 'entropy', 'length_sum'
            {% for x in ["length", "birth", "death"] %}
            , '{{ x }}_mean', '{{ x }}_std', '{{ x }}_min', '{{ x }}_max'
            {% endfor %}
            , 'longest_2', 'longest_3', 'longest_4', 'longest_5'
        ) AS measures
    FROM range(CASE {{ method }}
        WHEN 'statistics' THEN 20
        WHEN 'landscape' THEN {{ layers }} * {{ resolution }}
        WHEN 'image' THEN {{ resolution }} * {{ resolution }}
        ELSE {{ resolution }}
    END) AS places (place)
)

SELECT
    dims.dim,
    places.place,
    concat('h', dims.dim, '_', CASE {{ method }}
        WHEN 'statistics' THEN {{ item_or_null("places.measures", "CAST(places.place + 1 AS INT)") }}
        WHEN 'landscape' THEN concat('landscape_', places.tier + 1, '_', places.step)
        WHEN 'image' THEN concat('image_', places.tier, '_', places.step)
        ELSE concat({{ method }}, '_', places.step)
    END) AS feature
FROM {{ dims }} AS dims
CROSS JOIN ductda_places AS places
