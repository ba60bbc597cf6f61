-- The rows that meet the user's condition, with columns in the forms that `Pick` describes.
-- Reads: source
-- Produces: ductda_row, and one column for each pick
-- Version: 2
SELECT
    ductda_row
{% for alias, (column, form, item) in picks.items() %}
    {% set value %}kept{% for name in column.path or [column.name] %}.{{ identifier(name) }}{% endfor %}{% endset %}
    {% if item %}
        {% set value = item_or_null(value, item) %}
    {% endif %}
    {% set written = "kept." ~ identifier(column.text) if column.text else value %}
    {% if column.text and item %}
        {% set written = item_or_null("regexp_extract_all(" ~ written ~ ", '[^][{}, ]+')", item) %}
    {% endif %}
    {% if form == "number" %}
    , coalesce(TRY_CAST({{ value }} AS DOUBLE), CAST('NaN' AS DOUBLE))
    {% elif form == "length" %}
    , {{ item_count(value) }}
    {% elif form == "shown" or (form == "key" and column.has_text_keys) %}
    , CAST({{ written }} AS STRING)
    {% elif form == "value" or column.kind == "integer" %}
    , {{ value }}
    {% elif form == "key" %}
    , CASE WHEN {{ value }} = round({{ value }}) THEN TRY_CAST({{ value }} AS BIGINT) END
    {% else %}
    , {{ written }}
    {% endif %}
        AS {{ identifier(alias) }}
{% endfor %}
{% if where %}
-- In a query of its own, so that the condition cannot see the new names.
FROM (
    SELECT *
    {% if dates %}
    FROM (
        SELECT * REPLACE (
            {% for column in dates %}
            TRY_CAST({{ identifier(column.name) }} AS TIMESTAMP) AS {{ identifier(column.name) }},
            {% endfor %}
        )
        FROM {{ source }} AS undated
    ) AS given
    {% else %}
    FROM {{ source }} AS given
    {% endif %}
    WHERE (
        {{ where }}
    )
) AS kept
{% else %}
FROM {{ source }} AS kept
{% endif %}
