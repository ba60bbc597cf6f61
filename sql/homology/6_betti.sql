-- The Betti numbers: how many bars of each group and dimension are still alive, 0 included.
-- Reads: bars (group_number, dim), only those that never die; groups
-- Produces: the group if any, dim, betti
-- Version: 1
WITH alive AS (
    SELECT
        group_number,
        dim,
        count(*) AS betti
    FROM {{ bars }} AS bars
    GROUP BY group_number, dim
)

SELECT
    {% if group_column is not none %}
    clouds.grp AS {{ identifier(group_column) }},
    {% endif %}
    dims.dim,
    coalesce(alive.betti, 0) AS betti
FROM {{ groups }} AS clouds
CROSS JOIN (VALUES ({{ dims | join("), (") }})) AS dims (dim)
LEFT JOIN alive ON clouds.group_number = alive.group_number AND dims.dim = alive.dim
ORDER BY {{ "clouds.grp, " if group_column is not none }}dims.dim
