-- A piece is the rows of one site in one stratum. They are all in the same nodes.
-- Reads: rows (vertex, site, stratum, the lenses)
-- Produces: site, stratum, size, first_row, and each lens's low_ and high_ end
-- Version: 1
SELECT
    site,
    stratum,
    {% for lens in lenses %}
    min({{ lens }}) AS low_{{ lens }},
    max({{ lens }}) AS high_{{ lens }},
    {% endfor %}
    count(*) AS size,
    min(vertex) AS first_row
FROM {{ rows }} AS placed
GROUP BY site, stratum
