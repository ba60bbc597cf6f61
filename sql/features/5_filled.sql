-- Every feature of every group, with 0 where no bar gave it a value.
-- Reads: groups (group_number), names (dim, place, feature), found (group_number, dim, place, value)
-- Produces: group_number, dim, place, feature, value
-- Version: 1
SELECT
    clouds.group_number,
    labels.dim,
    labels.place,
    labels.feature,
    coalesce(measured.value, 0e0) AS value
FROM {{ groups }} AS clouds
CROSS JOIN {{ names }} AS labels
LEFT JOIN {{ found }} AS measured
    ON
        clouds.group_number = measured.group_number
        AND labels.dim = measured.dim
        AND labels.place = measured.place
