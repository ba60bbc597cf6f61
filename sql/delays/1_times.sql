-- The time of each row as a number: seconds for a date, and NaN for what is no time. With no time
-- column it is the row's position in its group, counted before --where, so that omissions are gaps.
-- Reads: timed (ductda_row, the keys, and moment unless form is none), every_row (ductda_row, grp)
-- Produces: ductda_row, id, grp if grouped, value
-- Version: 1
SELECT
    ductda_row,
    {{ "id" if "id" in keys else "ductda_row" }} AS id,
    {% if "grp" in keys %}
    grp,
    {% endif %}
    {% if form == "number" %}
    moment + (moment - moment) AS value  -- Infinity becomes NaN.
    {% elif form == "shown" %}
    -- The cast alone would read 31-12-20 as a day in the year 31.
    coalesce(
        CASE WHEN substring(moment, 5, 1) IN ('-', '/') THEN {{ seconds_of("moment") }} END,
        CAST('NaN' AS DOUBLE)
    ) AS value
    {% elif "grp" in keys %}
    CAST(place AS DOUBLE) AS value
    {% else %}
    CAST(ductda_row AS DOUBLE) AS value
    {% endif %}
FROM {{ timed }} AS picked
{% if form is none and "grp" in keys %}
INNER JOIN (
    SELECT
        ductda_row,
        row_number() OVER (PARTITION BY grp ORDER BY ductda_row) AS place
    FROM {{ every_row }} AS every_row
) AS counted USING (ductda_row)
{% endif %}
