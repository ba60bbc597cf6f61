-- The rating that the model expects for each pair of ids. An unknown user or item adds nothing.
-- Reads: pairs (src, dst), vertices (vertex, id), users (vertex, bias, z1, ...), items
-- Produces: src, dst, prediction
-- Version: 1
SELECT
    pairs.src,
    pairs.dst,
    {{ mean }} + {{ spread }} * (
        coalesce(users.bias, 0e0) + coalesce(items.bias, 0e0)
        {% for f in factors %}
        + coalesce(items.q{{ f }} * users.z{{ f }}, 0e0)
        {% endfor %}
    ) AS prediction
FROM {{ pairs }} AS pairs
{% for end, model, table in [("src", "users", users), ("dst", "items", items)] %}
LEFT JOIN {{ vertices }} AS at_{{ end }}
    ON CAST(pairs.{{ end }} AS STRING) = CAST(at_{{ end }}.id AS STRING)
LEFT JOIN {{ table }} AS {{ model }} ON at_{{ end }}.vertex = {{ model }}.vertex
{% endfor %}
