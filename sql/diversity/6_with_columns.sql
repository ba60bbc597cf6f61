-- Adds columns to some rows, taken from the row of `others` that has the same `key`, and the same
-- `grp` if the key is unique only in its group.
-- Reads: rows (the key, ...), others (the key, the columns)
-- Produces: the columns of rows, and those named
-- Version: 2
SELECT
    wanted.*,
    {% for column in columns %}
    others.{{ column }}{{ "," if not loop.last }}
    {% endfor %}
FROM {{ rows }} AS wanted
INNER JOIN {{ others }} AS others
    ON
        wanted.{{ key }} = others.{{ other_key or key }}
        {% if in_group %}
        AND wanted.grp = others.grp
        {% endif %}
