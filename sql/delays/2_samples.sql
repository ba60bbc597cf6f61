-- One sample for each time of each series, with the time since the one before. Of several rows at
-- one time it has the values of the first or the last, or the first's id and their mean.
-- Reads: vertices (id, x1, ...; grp and group_number if grouped), times (ductda_row, id, value; grp)
-- Produces: series, grp if grouped, moment, ductda_row, id, copies, x1, ..., elapsed
-- Version: 1
{% set pick = "max_by" if repeats == "last" else "min_by" %}
WITH timed AS (
    SELECT
        vertices.*,
        times.ductda_row,
        {{ "vertices.group_number" if grouped else "0" }} AS series,
        times.value AS moment
    FROM {{ vertices }} AS vertices
    INNER JOIN {{ times }} AS times
        ON vertices.id = times.id{{ " AND vertices.grp IS NOT DISTINCT FROM times.grp" if grouped }}
),

merged AS (
    SELECT
        series,
        {% if grouped %}
        any_value(grp) AS grp,
        {% endif %}
        moment,
        max(ductda_row) AS ductda_row,
        {{ pick }}(id, ductda_row) AS id,
        count(*) AS copies
        {% for x in coordinates %}
        , {{ "avg(" ~ x ~ ")" if repeats == "mean" else pick ~ "(" ~ x ~ ", ductda_row)" }} AS {{ x }}
        {% endfor %}
    FROM timed
    GROUP BY series, moment
)

SELECT
    *,
    moment - lag(moment) OVER (PARTITION BY series ORDER BY moment) AS elapsed
FROM merged
