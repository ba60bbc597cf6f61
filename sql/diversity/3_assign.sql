-- Assigns each point to a centre of its part that is within `reach`. A centre is assigned to
-- itself, and any other point to the lowest-numbered such centre.
--
-- The join uses a grid on a few axes, with cells as wide as `reach`. Each centre is emitted under
-- its own cell and those around it, so a point meets only the centres nearby.
-- Reads: points and centres (part, vertex, x1, ...)
-- Produces: vertex, centre
-- Version: 1
WITH steps AS (
    SELECT -1 AS step
    UNION ALL
    SELECT 0 AS step
    UNION ALL
    SELECT 1 AS step
),

emitted AS (
    SELECT
        {% for x in axes %}
        floor(centres.{{ x }} / {{ width }}) + along_{{ x }}.step AS cell_{{ x }},
        {% endfor %}
        centres.*
    FROM {{ centres }} AS centres
    {% for x in axes %}
    CROSS JOIN steps AS along_{{ x }}
    {% endfor %}
)

SELECT
    a.vertex,
    coalesce(max(CASE WHEN a.vertex = b.vertex THEN b.vertex END), min(b.vertex)) AS centre
FROM {{ points }} AS a
INNER JOIN emitted AS b
    ON
        a.part = b.part
        {% for x in axes %}
        AND floor(a.{{ x }} / {{ width }}) = b.cell_{{ x }}
        {% endfor %}
WHERE {{ distance(metric) }} <= {{ reach }}
GROUP BY a.vertex
