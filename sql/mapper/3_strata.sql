-- Each row's stratum: for each lens, the first and the last interval that hold it, as one BIGINT.
--
-- Interval i has its centre i + 0.5 steps above the least value, and includes both its ends. The
-- number of an interval takes 14 bits. The last comes before the first, and lens 2 before lens 1.
-- Reads: rows (vertex, perhaps site, the lenses)
-- Produces: the same columns, and stratum
-- Version: 1
SELECT
    *,
    {% for one in cover %}
    {% set place = "(lens_" ~ loop.index ~ " / 2 - " ~ double(one.low / 2) ~ ") / " ~ double(one.step / 2) %}
    {{ "+" if not loop.first }} {{ 2 ** (28 * loop.index0) }} * (
        greatest(CAST(ceil({{ place }} - {{ 0.5 + one.half }}) AS BIGINT), 0)
        + 16384 * least(CAST(floor({{ place }} + {{ one.half - 0.5 }}) AS BIGINT), {{ one.count - 1 }})
    ){{ " AS stratum" if loop.last }}
    {% endfor %}
FROM {{ rows }} AS valued
