-- The groups, and those that have no points and so no number.
-- Reads: groups (group_number, grp, first_vertex), empty_groups (grp)
-- Produces: group_number, grp, first_vertex
-- Version: 1
SELECT
    group_number,
    grp,
    first_vertex
FROM {{ groups }} AS clouds
UNION ALL
SELECT
    NULL AS group_number,
    grp,
    NULL AS first_vertex
FROM {{ empty_groups }} AS empty_groups
