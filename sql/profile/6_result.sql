-- The statistics as the user sees them, by group and then in the order of the columns.
-- Reads: statistics (grp, axis, and the result's columns)
-- Produces: the group if there is one, then the result's columns
-- Version: 1
SELECT
    {% if by is not none %}
    statistics.grp AS {{ identifier(by) }},
    {% endif %}
    {% for column in columns %}
    statistics.{{ column }}{{ "," if not loop.last }}
    {% endfor %}
FROM {{ statistics }} AS statistics
ORDER BY statistics.grp, statistics.axis
{% if most_rows %}
LIMIT {{ most_rows }}
{% endif %}
