-- Numbers the stretches of each series, which end at its gaps if those split it, and the samples
-- of each stretch from 0.
-- Reads: samples (series, moment, follows_gap, id, x1, ...; grp if grouped)
-- Produces: series, stretch, place, id, x1, ..., grp if grouped
-- Version: 1
WITH split AS (
    SELECT
        *,
        {% if gaps == "split" %}
        count(CASE WHEN follows_gap THEN 1 END) OVER (PARTITION BY series ORDER BY moment) AS stretch
        {% else %}
        0 AS stretch
        {% endif %}
    FROM {{ samples }} AS samples
)

SELECT
    series,
    stretch,
    row_number() OVER (PARTITION BY series, stretch ORDER BY moment) - 1 AS place,
    id{{ ", grp" if grouped }}
    {% for x in coordinates %}
    , {{ x }}
    {% endfor %}
FROM split
