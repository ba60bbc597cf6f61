-- The edges that count. Unless `keeps_repeats`, rows that agree in their ends and their properties
-- become one, with the least of their lengths or the sum of their strengths. Infinite lengths are
-- dropped, and so are loops unless `keeps_loops`.
-- Reads: edges (src, dst, perhaps value, the properties)
-- Produces: src, dst (not the lesser unless directed), value if there is one, the properties
-- Version: 2
{% set src, dst = ("src", "dst") if directed else ("least(src, dst)", "greatest(src, dst)") %}
SELECT
    {{ src }} AS src,
    {{ dst }} AS dst
    {% if merge %}
    , {{ "value" if keeps_repeats else merge ~ "(value)" }} + 0e0 AS value
    {% endif %}
    {% for column in properties %}
    , {{ column }}
    {% endfor %}
FROM {{ edges }} AS listed
WHERE {{ "TRUE" if keeps_loops else "src <> dst" }} {{ "AND value < CAST('inf' AS DOUBLE)" if merge }}
{% if not keeps_repeats %}
GROUP BY {{ ([1, 2] + properties) | join(", ") }}
{% endif %}
