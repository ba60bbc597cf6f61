-- The delay embedding: each sample beside those that follow it by 1, 2, ... delays in its stretch.
--
-- Window k of a stretch holds `window` samples from k * step on, and the points made of only those.
-- Windows are numbered on from one stretch and group to the next, so that the number names a cloud.
-- Reads: samples (series, stretch, place, id, x1, ...; grp if grouped), lengths (series, stretch, samples)
-- Produces: the group if any, window if asked for, id, and the coordinates under their `names`
-- Version: 1
WITH points AS (
    SELECT
        series,
        stretch,
        place,
        id{{ ", grp" if group_column is not none }}
        {% for x, lag in names.values() %}
        , lead({{ x }}, {{ lag }}) OVER (PARTITION BY series, stretch ORDER BY place) AS c{{ loop.index }}
        {% endfor %}
    FROM {{ samples }} AS samples
)

{% if window %}
, counted AS (
    SELECT
        series,
        stretch,
        {{ quotient("samples - " ~ window, step) }} + 1 AS windows
    FROM {{ lengths }} AS lengths
    WHERE samples >= {{ window }}
),

numbered AS (
    SELECT
        *,
        CAST(sum(windows) OVER (ORDER BY series, stretch) AS BIGINT) - windows AS first_window
    FROM counted
),

-- A point lies in the last window that begins at or before it, and in a few before that one.
placed AS (
    SELECT
        points.*,
        {{ quotient("points.place", step) }} - earlier.back AS own_window
    FROM points
    CROSS JOIN range(0, {{ (window - span) // step + 1 }}) AS earlier (back)
)
{% endif %}

SELECT
    {% if group_column is not none %}
    found.grp AS {{ identifier(group_column) }},
    {% endif %}
    {% if window %}
    numbered.first_window + found.own_window AS {{ identifier("window") }},
    {% endif %}
    found.id
    {% for name in names %}
    , found.c{{ loop.index }} AS {{ identifier(name) }}
    {% endfor %}
{% if window %}
FROM placed AS found
INNER JOIN numbered ON found.series = numbered.series AND found.stretch = numbered.stretch
WHERE
    found.own_window BETWEEN 0 AND numbered.windows - 1
    AND found.place + {{ span }} <= found.own_window * {{ step }} + {{ window }}
ORDER BY numbered.first_window + found.own_window, found.place
{% else %}
FROM points AS found
WHERE found.c{{ names | length }} IS NOT NULL
ORDER BY found.series, found.stretch, found.place
{% endif %}
