-- The figures needed to check the points and to plan the search, in one pass. NaN sorts last, so a
-- column that holds one has NaN as its greatest value.
-- Reads: points
-- Produces: id_length and longest_id, or least_id and greatest_id, missing_keys;
--     if any coordinates are named, also lows, highs, least_magnitude
-- Version: 2
{% set lows = [] %}
{% set highs = [] %}
{% for x in coordinates %}
    {% set _ = lows.append("min(" ~ x ~ ")"), highs.append("max(" ~ x ~ ")") %}
{% endfor %}
SELECT
{% if text_ids %}
    avg(bit_length(id)) / 8 AS id_length,
    max(length(id)) AS longest_id,
{% else %}
    min(id) AS least_id,
    max(id) AS greatest_id,
{% endif %}
{% if coordinates %}
    {{ list_function() }}({{ lows | join(", ") }}) AS lows,
    {{ list_function() }}({{ highs | join(", ") }}) AS highs,
    min(least(
        {% for x in coordinates %}
        CASE WHEN {{ x }} <> 0 THEN abs({{ x }}) END,
        {% endfor %}
        NULL
    )) AS least_magnitude,
{% endif %}
    0{% for key in keys %} + count(*) - count({{ key }}){% endfor %} AS missing_keys
FROM {{ points }} AS checked
