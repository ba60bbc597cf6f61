-- The rows with their ids cast to one type. If `mirrored`, each edge that is not a loop also
-- appears reversed.
-- Reads: rows
-- Produces: the keys, the other columns
-- Version: 1
{% for ends in [keys, keys | reverse | list][:2 if mirrored else 1] %}
{{ "UNION ALL" if not loop.first }}
SELECT
    {% for key in ends %}
    {% set id = "TRY_CAST(picked." ~ key ~ " AS " ~ id_type ~ ")" if id_type else "picked." ~ key %}
    {{ "nullif(" ~ id ~ ", '')" if id_type == "STRING" else id }} AS {{ keys[loop.index0] }}
    {{- "," if others or not loop.last }}
    {% endfor %}
    {{ others | join(", ") }}
FROM {{ rows }} AS picked
{{ "WHERE picked.src <> picked.dst" if not loop.first }}
{% endfor %}
