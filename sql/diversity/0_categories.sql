-- Each row's category, or its list of them, as a list of text.
-- Reads: rows (category, ...)
-- Produces: the keys, categories
-- Version: 1
SELECT
    {{ keys | join(", ") }},
    {% if is_list %}
    {{ each_item("category", "CAST(item AS STRING)") }}
    {% elif in_text_file %}
    -- Only DuckDB reads these files. Its cast takes ["a","b"], ['a', 'b'] and [a, b].
    coalesce(TRY_CAST(category AS VARCHAR[]), list_value(category))
    {% else %}
    {{ list_function() }}(category)
    {% endif %}
        AS categories
FROM {{ rows }} AS picked
