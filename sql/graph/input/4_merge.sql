-- Each edge once, with the least of its lengths or the sum of its strengths. Loops and infinite
-- lengths are dropped.
-- Reads: edges (src, dst, perhaps value)
-- Produces: src, dst (the greater unless directed), value if there is one
-- Version: 1
{% set src, dst = ("src", "dst") if directed else ("least(src, dst)", "greatest(src, dst)") %}
SELECT
    {{ src }} AS src,
    {{ dst }} AS dst
    {% if merge %}
    , {{ merge }}(value) + 0e0 AS value
    {% endif %}
FROM {{ edges }} AS listed
WHERE src <> dst {{ "AND value < CAST('inf' AS DOUBLE)" if merge }}
GROUP BY 1, 2
