-- Counts of all the bars, and statistics of the finite ones, in the order of features/4_names.
-- Reads: bars (group_number, dim, given_death, birth), finite (features/1_finite)
-- Produces: group_number, dim, place, value
-- Version: 1
WITH ductda_counted AS (
    SELECT
        group_number,
        dim,
        count(*) AS every_bar,
        count(CASE WHEN abs(given_death - birth) = CAST('inf' AS DOUBLE) THEN 1 END) AS infinite
    FROM {{ bars }} AS bars
    GROUP BY group_number, dim
),

ductda_measured AS (
    SELECT
        group_number,
        dim,
        {{ list_function() }}(
            greatest(0e0, ln(sum(lifetime)) - sum(lifetime * ln(lifetime)) / sum(lifetime)),
            sum(lifetime)
            {% for x in ["lifetime", "birth", "death"] %}
            , avg({{ x }}), stddev_pop({{ x }}), min({{ x }}), max({{ x }})
            {% endfor %}
        ) AS measures
    FROM {{ finite }} AS finite
    GROUP BY group_number, dim
),

ductda_ranked AS (
    SELECT
        group_number,
        dim,
        lifetime,
        row_number() OVER (PARTITION BY group_number, dim ORDER BY lifetime DESC) AS standing
    FROM {{ finite }} AS finite
)

SELECT
    counted.group_number,
    counted.dim,
    places.place,
    CASE places.place
        WHEN 0 THEN counted.every_bar
        WHEN 1 THEN counted.infinite
        ELSE {{ item_of("measured.measures", "CAST(places.place - 1 AS INT)") }}
    END AS value
FROM ductda_counted AS counted
LEFT JOIN ductda_measured AS measured
    ON counted.group_number = measured.group_number AND counted.dim = measured.dim
CROSS JOIN range(16) AS places (place)
UNION ALL
SELECT
    group_number,
    dim,
    14 + standing AS place,
    lifetime AS value
FROM (
    SELECT * FROM ductda_ranked
    WHERE standing <= 5
) AS longest
WHERE standing > 1
