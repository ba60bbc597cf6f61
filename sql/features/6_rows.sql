-- One row for each group, with a column for each feature. Each dimension has `width` features.
-- Reads: filled (group_number, dim, place, value), groups (group_number; grp if grouped)
-- Produces: the group if any, the features
-- Version: 1
WITH numbered AS (
    SELECT
        group_number,
        dim * {{ width }} + place AS slot,
        value
    FROM {{ filled }} AS filled
),

listed AS (
    SELECT
        group_number,
        {{ list_by("value", "slot") }} AS vector
    FROM numbered
    GROUP BY group_number
)

SELECT
    {% if group_column is not none %}
    clouds.grp AS {{ identifier(group_column) }},
    {% endif %}
    {% for name in names %}
    {{ item_of("listed.vector", loop.index) }} AS {{ name }}{{ "," if not loop.last }}
    {% endfor %}
FROM listed
INNER JOIN {{ groups }} AS clouds ON listed.group_number = clouds.group_number
ORDER BY listed.group_number
