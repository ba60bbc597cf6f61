-- Each row's category, or its list of them, as a list of text.
-- Reads: rows (category, ...)
-- Produces: the keys, categories
-- Version: 2
SELECT
    {{ keys | join(", ") }},
    {% if is_list %}
    {{ each_item("category", "CAST(item AS STRING)") }}
    {% elif in_text_file %}
    -- Only DuckDB reads these files.
    coalesce({{ written_items("category") }}, list_value(category))
    {% else %}
    {{ list_function() }}(category)
    {% endif %}
        AS categories
FROM {{ rows }} AS picked
