-- Adds columns to some rows, taken from the row of `others` that has the same `key`.
-- Reads: rows (the key, ...), others (the key, the columns)
-- Produces: the columns of rows, and those named
-- Version: 1
SELECT
    wanted.*,
    {% for column in columns %}
    others.{{ column }}{{ "," if not loop.last }}
    {% endfor %}
FROM {{ rows }} AS wanted
INNER JOIN {{ others }} AS others ON wanted.{{ key }} = others.{{ other_key or key }}
