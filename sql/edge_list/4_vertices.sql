-- Each vertex once: the ends of the edges, or else all that a header declares, and those listed.
-- Reads: edges (src, dst, perhaps grp), listed (id, perhaps grp, a1, ...)
-- Produces: id, grp if grouped, a1, a2, ...
-- Version: 1
{% set group = ", grp" if grouped else "" %}
WITH mentions AS (
    {% if declared is none %}
    SELECT src AS id{{ group }} FROM {{ edges }} AS edges
    UNION ALL
    SELECT dst AS id{{ group }} FROM {{ edges }} AS edges
    {% else %}
    SELECT CAST(id AS {{ id_type or "BIGINT" }}) AS id
    FROM range({{ declared.start }}, {{ declared.stop }}) AS declared (id)
    {% endif %}
    {% if listed %}
    UNION ALL
    SELECT id{{ group }} FROM {{ listed }} AS listed
    {% endif %}
),

ids AS (
    SELECT DISTINCT id{{ group }}
    FROM mentions
)

SELECT
    ids.*
    {% for position in range(1, attributes + 1) %}
    , listed.a{{ position }}
    {% endfor %}
FROM ids
{% if attributes %}
LEFT JOIN {{ listed }} AS listed ON ids.id = listed.id{{ " AND ids.grp = listed.grp" if grouped }}
{% endif %}
