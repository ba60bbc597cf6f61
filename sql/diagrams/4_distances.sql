-- The distances as the user sees them. An input with no groups has NULL for its group.
-- Reads: found (one, other, dim, distance), first and second (group_number; grp if grouped)
-- Produces: first and second if either input has groups, dim, distance
-- Version: 1
SELECT
    {% if first.group_column or second.group_column %}
    {{ "ones.grp" if first.group_column else "CAST(NULL AS INT)" }} AS {{ identifier("first") }},
    {{ "others.grp" if second.group_column else "CAST(NULL AS INT)" }} AS {{ identifier("second") }},
    {% endif %}
    measured.dim,
    measured.distance
FROM {{ found }} AS measured
INNER JOIN {{ first.groups }} AS ones ON measured.one = ones.group_number
INNER JOIN {{ second.groups }} AS others ON measured.other = others.group_number
ORDER BY measured.one, measured.other, measured.dim
