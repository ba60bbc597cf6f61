-- The vertices from which shortest paths start: in each group, all of them or a random sample. Each
-- source stands for `scale` vertices.
-- Reads: members (vertex, group_number)
-- Produces: vertex, place (from 0 in each group), scale
-- Version: 1
SELECT
    vertex,
    place,
    1e0 * size / least(size, {{ samples }}) AS scale
FROM (
    SELECT
        vertex,
        count(*) OVER (PARTITION BY group_number) AS size,
        row_number() OVER (
            PARTITION BY group_number ORDER BY {{ scrambled("vertex - first_vertex", seed) }}, vertex
        ) - 1 AS place
    FROM (
        SELECT
            *,
            min(vertex) OVER (PARTITION BY group_number) AS first_vertex
        FROM {{ members }} AS members
    ) AS grouped
) AS shuffled
WHERE place < {{ samples }}
