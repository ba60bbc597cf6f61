-- The bars of any length but 0, with the numbers of their groups.
-- Reads: rows (birth, death; dim and grp if the input has them), groups (group_number, grp)
-- Produces: group_number, dim, birth, death
-- Version: 1
SELECT
    clouds.group_number,
    {{ "CAST(picked.dim AS INT)" if has_dim else "0" }} AS dim,
    picked.birth,
    picked.death
FROM {{ rows }} AS picked
INNER JOIN {{ groups }} AS clouds ON {{ "picked.grp = clouds.grp" if grouped else "TRUE" }}
WHERE
    NOT isnan(picked.birth)
    AND picked.birth <> picked.death
    {% if has_dim %}
    AND picked.dim <= {{ homology }}
    {% endif %}
